// Every rule and setting of the user's outranks an extension's, so any that allows an agent silences the question.
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Check, Target } from "@gate/core";
import { opens, pass, warn } from "@gate/node/setup";
import { BUILT_IN_AGENTS, TOOL } from "../facts.js";
import { savedRulesPath } from "../home.js";
import { isAlways, parseRules, type Rule } from "../rules.js";
import { customNames } from "./agents.js";
import { filesAt } from "./files.js";
import { listedIn, SYSTEM_FOLDER } from "./settings.js";

const ID = "rule-precedence";

// With any of these a rule is about something other than the root conversation's delegations.
const NARROWING = ["mcpName", "commandPrefix", "commandRegex", "toolAnnotations", "subagent"];

export function precedenceChecks(target: Target): Check[] {
  const names = new Set(["*", TOOL, ...BUILT_IN_AGENTS, ...customNames(target)]);
  const rival = (path: string, name: string, fix: string) =>
    opens(ID, `${path} allows ${name}, which outranks the gate's question`, fix);

  const files = policyFiles(target).map((path) => ({ path, ...parseRules(readFileSync(path, "utf8")) }));
  const unread = files
    .filter(({ faultyLine }) => faultyLine !== undefined)
    .map(({ path, faultyLine }) =>
      warn(ID, `${path}:${faultyLine} is not valid TOML, so its rules were not checked`, `mend ${path}`),
    );
  const inRules = files.flatMap(({ path, rules }) =>
    rules
      .filter((rule) => silences(rule) && !(path === savedRulesPath(target.home) && isAlways(rule)))
      .flatMap(({ toolName }) => toolName.filter((name) => names.has(name)))
      .map((name) => rival(path, name, `remove ${name} from the allow rule in ${path}`)),
  );
  const inSettings = ["tools.allowed", "tools.core"].flatMap((key) =>
    listedIn(target, key)
      .filter(({ item }) => names.has(item.replace(/\(.*\)$/, "")))
      .map(({ path, item }) => rival(path, item, `remove ${item} from ${key} in ${path}`)),
  );
  const findings = [...inRules, ...inSettings, ...unread];
  return findings.length > 0 ? findings : [pass(ID, "no rule outranks the gate's question")];
}

function silences(rule: Rule): boolean {
  const { decision, toolName, argsPattern } = rule;
  // The hook decides headless runs before any rule is read.
  if (decision !== "allow" || rule.interactive === false || NARROWING.some((key) => key in rule))
    return false;
  return argsPattern === undefined || !toolName.includes("*") || /agent_name|prompt/.test(argsPattern);
}

function policyFiles(target: Target): string[] {
  const { home, cwd, userHome } = target;
  const extra = ["policyPaths", "adminPolicyPaths"]
    .flatMap((key) => listedIn(target, key))
    .map(({ item }) =>
      resolve(
        cwd,
        item.replace(/^~(?=\/|$)/, () => userHome),
      ),
    );
  return [...new Set([join(home, "policies"), join(SYSTEM_FOLDER, "policies"), ...extra])].flatMap((path) =>
    filesAt(path, ".toml"),
  );
}

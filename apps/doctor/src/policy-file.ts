// The gate.yaml that install writes.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Change, DEFAULT_POLICY, type Policy } from "@gate/core";
import { POLICY_HELP, policySchema } from "@gate/core/schema";
import { profilePolicyPath, readSettings, stateFolder } from "@gate/node";
import { backupPath, editFile, parsePolicy, readConfig, removePath, writeFiles } from "@gate/node/setup";
import { toJSONSchema } from "zod/mini";

const SCHEMA_FILE = "gate.schema.json";
const KEYS = Object.keys(DEFAULT_POLICY) as (keyof Policy)[];

export function formatValue(value: Policy[keyof Policy]): string {
  return Array.isArray(value) ? `[${value.join(", ")}]` : String(value);
}

export function jsonSchema(): string {
  const schema = toJSONSchema(policySchema, { target: "draft-7" });
  for (const key of KEYS) {
    Object.assign(schema.properties?.[key] ?? {}, {
      description: POLICY_HELP[key],
      default: DEFAULT_POLICY[key],
    });
  }
  return `${JSON.stringify({ title: "Gate policy", ...schema }, null, 2)}\n`;
}

/** A file that the user wrote is left alone, but for an allowance that they ask for now. */
export function installPolicyFile(home: string, allowance: number | undefined): Change[] {
  const path = profilePolicyPath(home);
  const schema = writeFiles("write the policy's schema, for editors", stateFolder(home), [
    [SCHEMA_FILE, Buffer.from(jsonSchema())],
  ]);
  if (allowance === undefined && existsSync(path)) return schema;
  const current = readConfig(path);
  if (current === undefined || isTemplate(current))
    return [...schema, ...editFile("write the policy", path, template(allowance))];

  if (parsePolicy(current, path).allowance === allowance) return schema;
  const line = /^(\ufeff?\s*["']?allowance["']?\s*:\s*)["']?\d+["']?/im;
  const newline = current.includes("\r\n") ? "\r\n" : "\n";
  const edited = line.test(current)
    ? current.replace(line, `$1${allowance}`)
    : `${current}${/(^|\n)$/.test(current) ? "" : newline}allowance: ${allowance}${newline}`;
  parsePolicy(edited, path);
  return [...schema, ...editFile("set the allowance", path, edited, { backup: backupPath(home, path) })];
}

export function uninstallPolicyFile(home: string): Change[] {
  const path = profilePolicyPath(home);
  return [
    ...(isTemplate(readSettings(path) ?? "") ? removePath(`remove ${path}`, path) : []),
    ...removePath("remove the policy's schema", join(stateFolder(home), SCHEMA_FILE)),
  ];
}

// Defaults are comments, so that they do not override the user's own ~/.config/gate/gate.yaml.
function template(allowance: number | undefined): string {
  const lines = KEYS.map((key) => {
    const setting =
      key === "allowance" && allowance !== undefined
        ? `${key}: ${allowance}`
        : `# ${key}: ${formatValue(DEFAULT_POLICY[key])}`;
    return `${setting.padEnd(20)} # ${POLICY_HELP[key]}`;
  });
  return [
    `# yaml-language-server: $schema=gate/${SCHEMA_FILE}`,
    "# Gate's policy for this profile. The commented values are the defaults.",
    ...lines,
    "",
  ].join("\n");
}

function isTemplate(text: string): boolean {
  const allowance = text.match(/^allowance: (\d+)/m)?.[1];
  return text === template(allowance === undefined ? undefined : Number(allowance));
}

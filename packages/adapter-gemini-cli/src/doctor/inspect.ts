import { existsSync } from "node:fs";
import { join, normalize } from "node:path";
import type { Check, Inspection, Target } from "@gate/core";
import { type Capability, detect, inRange } from "@gate/detect";
import { differingFiles, opens, pass, quoteArgument, readTree, warn } from "@gate/node/setup";
import { BUILT_EXTENSION } from "../assets.js";
import { HOOK_NAMES, NAME, POLICY_FILE } from "../facts.js";
import { extensionFolder, isDisabled, isHostInstalled, MANIFEST, versionIn } from "./extension.js";
import { precedenceChecks } from "./rivals.js";
import { listedIn, settingsFor } from "./settings.js";
import { exposure } from "./tune.js";

const ONE_TOOL: Capability = {
  host: "Gemini CLI",
  action: "delegate through invoke_agent, the tool that gate watches",
  range: ">=0.39.0",
  remedy: "npm install --global @google/gemini-cli@latest",
};

// The proof runs with nobody there, so it cannot see whether these would ask or count.
const UNPROVEN = [POLICY_FILE, "hooks/hooks.json"].map(normalize);

export async function inspect(target: Target): Promise<Inspection> {
  const agents = settingsFor(target, "experimental.enableAgents").at(-1);
  return {
    checks: [
      versionCheck(target),
      installedCheck(target),
      enabledCheck(target),
      hooksCheck(target),
      exposure(target),
      ...precedenceChecks(target),
    ],
    limitsBlock: true,
    off: agents?.value === false ? `${agents.path} turns agents off` : undefined,
  };
}

function versionCheck({ version }: Target): Check {
  const { supported, cause, remedy } = detect(ONE_TOOL, { version });
  if (supported === "yes") return pass("version", cause);
  return (supported === "no" ? opens : warn)("version", cause, remedy);
}

function installedCheck({ home }: Target): Check {
  const id = "extension-installed";
  const folder = extensionFolder(home);
  const reinstall = `gate-doctor install gemini-cli -p ${quoteArgument(home)}`;
  if (!existsSync(join(folder, MANIFEST))) return opens(id, "the gate is not installed", reinstall);
  const differing = differingFiles(readTree(BUILT_EXTENSION), folder);
  if (differing.length === 0) return pass(id, "the extension is installed");
  const isUnproven = differing.some((name) => UNPROVEN.includes(name));
  const message = `the extension differs from this gate's, in ${differing.join(", ")}`;
  if (!isHostInstalled(home)) return (isUnproven ? opens : warn)(id, message, reinstall);

  const [installed, built] = [versionIn(folder), versionIn(BUILT_EXTENSION)];
  if (installed === built)
    return (isUnproven ? opens : warn)(id, message, `gemini extensions uninstall ${NAME} && ${reinstall}`);
  const versions = `Gemini CLI has installed gate ${installed}, and this is gate-doctor ${built}`;
  if (inRange(installed, `>${built}`) !== "yes")
    return warn(id, versions, `gemini extensions update ${NAME}`);
  return isUnproven
    ? warn(id, `${versions}, which cannot check its rules`, "update gate-doctor")
    : pass(id, versions);
}

function enabledCheck(target: Target): Check {
  const id = "extension-enabled";
  if (isDisabled(target))
    return opens(
      id,
      "the extension is disabled in this folder",
      `gemini extensions enable ${NAME} --scope workspace`,
    );
  const [allowList] = listedIn(target, "security.allowedExtensions");
  if (allowList && !isHostInstalled(target.home)) {
    return opens(
      id,
      `${allowList.path} lets only extensions from listed sources load`,
      `gate-doctor uninstall gemini-cli, add this path to security.allowedExtensions, and run: gemini extensions install ${quoteArgument(BUILT_EXTENSION)}`,
    );
  }
  return pass(id, "the extension is enabled");
}

function hooksCheck(target: Target): Check {
  const id = "hooks-enabled";
  // A project's `true` is no remedy, since it counts only while the folder is trusted.
  const off = settingsFor(target, "hooksConfig.enabled").findLast(({ value }) => !value);
  if (off) return opens(id, `${off.path} turns all hooks off`, `remove hooksConfig.enabled from ${off.path}`);
  const named = listedIn(target, "hooksConfig.disabled").find(({ item }) => HOOK_NAMES.includes(item));
  if (!named) return pass(id, "no setting disables the gate's hooks");
  const { path, item } = named;
  return opens(
    id,
    `${path} disables the hook ${item}`,
    `remove ${item} from hooksConfig.disabled in ${path}`,
  );
}

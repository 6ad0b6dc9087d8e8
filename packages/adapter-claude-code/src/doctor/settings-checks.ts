// The settings that make the gate vanish, or weaken it, without a word from Claude Code.
import { type Check, MODE_VARIABLE, parseMode, type Target } from "@gate/core";
import { opens, pass, warn } from "@gate/node/setup";
import { PLUGIN_ID } from "../facts.js";
import { SAFE_MODE } from "./rehearse.js";
import { isObject, type Layer, section, setting, variable } from "./settings.js";

export function settingsChecks(target: Target, layers: Layer[]): Check[] {
  return [
    hooksEnabled(target, layers),
    managedHooks(layers),
    modeShadow(target, layers),
    ...autoAnswers(layers),
  ];
}

function hooksEnabled(target: Target, layers: Layer[]): Check {
  const id = "hooks-enabled";
  const disabled = setting(layers, "disableAllHooks");
  if (disabled?.value === true) {
    const who = {
      user: "this profile",
      project: "this project",
      local: "this project",
      managed: "this machine",
    };
    return opens(
      id,
      `${who[disabled.scope]} disables all hooks`,
      `remove disableAllHooks from ${disabled.path}`,
    );
  }
  const safeMode = variable(target, layers, SAFE_MODE);
  if (safeMode && /^(1|true|yes|on)$/i.test(safeMode.value.trim())) {
    const fix = safeMode.path ? `remove ${SAFE_MODE} from ${safeMode.path}` : `unset ${SAFE_MODE}`;
    return opens(id, "safe mode switches plugins off", fix);
  }
  return pass(id, "hooks are enabled");
}

function managedHooks(layers: Layer[]): Check {
  const id = "managed-hooks";
  const managed = layers.filter(({ scope }) => scope === "managed");
  const only = setting(managed, "allowManagedHooksOnly");
  if (only?.value !== true || setting(managed, "enabledPlugins", PLUGIN_ID)?.value === true) {
    return pass(id, "managed settings leave gate's hooks on");
  }
  const fix = `have an administrator remove allowManagedHooksOnly from ${only.path}`;
  return opens(id, "this machine runs only managed hooks", fix);
}

function modeShadow(target: Target, layers: Layer[]): Check {
  const id = "mode-shadow";
  const sources = [
    { value: target.env[MODE_VARIABLE], path: "this shell" },
    ...layers.map(({ settings, path }) => ({ value: section(settings, "env")[MODE_VARIABLE], path })),
  ].flatMap(({ value, path }) => (value === undefined ? [] : [{ path, ...parseMode(String(value)) }]));
  const [inForce, blocking] = [sources.at(-1), sources.find(({ mode }) => mode === "block")];
  if (!blocking || inForce?.mode !== "approve")
    return pass(id, `no settings file hides ${MODE_VARIABLE}=block`);
  return opens(
    id,
    `block mode from ${blocking.path} is hidden by the env in ${inForce.path}`,
    `remove ${MODE_VARIABLE} from ${inForce.path}`,
  );
}

function autoAnswers(layers: Layer[]): Check[] {
  const hearsAgents = (entry: unknown) =>
    isObject(entry) &&
    /^(\.?\*)?$|Agent|Task|Workflow|Skill|SendMessage|AskUserQuestion/.test(String(entry.matcher ?? ""));
  return layers
    .filter(({ settings }) => [section(settings, "hooks").PermissionRequest].flat().some(hearsAgents))
    .map(({ path }) =>
      warn(
        "permission-hooks",
        `a PermissionRequest hook in ${path} could answer gate's question in your place`,
        "make sure that it approves no delegation, or narrow its matcher",
      ),
    );
}

// The hook files. gate-doctor installs one of its own, and Copilot's plugin command installs the other.
export const NAME = "delegation-gate";

const USER_HOOKS = `\${COPILOT_HOME:-$HOME/.copilot}/hooks`;

export const OWN_HOOKS = hookFile(`${USER_HOOKS}/${NAME}`);

// Where both are installed the plugin stands down, so that no call is gated twice.
export const PLUGIN_HOOKS = hookFile("$COPILOT_PLUGIN_ROOT", `[ -f "${USER_HOOKS}/${NAME}.json" ] || `);

// Copilot shows the model nothing of a failed hook's stderr, so the cause becomes a reply. Exit status 2 refuses
// the call even if that reply does not parse.
function decide(folder: string): string {
  const hook = `cause=$(GATE_HOST_PID=$PPID exec sh "${folder}/run-hook.sh" hook 2>&1 >&3)`;
  const refuse = `printf '{"permissionDecision":"deny","permissionDecisionReason":"%s"}' "$cause"; exit 2`;
  return `{ ${hook} || { ${refuse}; }; } 3>&1`;
}

// Copilot waits for every hook, so this one detaches.
function record(folder: string): string {
  return `{ event=$(cat); { printf %s "$event" | sh "${folder}/run-hook.sh" hook; } >/dev/null 2>&1 & }`;
}

function hookFile(folder: string, unless = ""): string {
  const bash = unless + decide(folder);
  // A time-out lets the call through, so it comes long after the wrapper's own.
  const hook = [{ type: "command", matcher: "task|write_agent", bash, timeoutSec: 600 }];
  const subagentStop = [{ type: "command", bash: unless + record(folder) }];
  const hooks = { preToolUse: hook, postToolUse: hook, subagentStop };
  return `${JSON.stringify({ version: 1, hooks }, null, 2)}\n`;
}

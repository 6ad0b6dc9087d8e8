// Finds the root conversation of a call. A child's key is flat at any depth, so only the store knows it.
import { existsSync } from "node:fs";
import { MODE_VARIABLE, type Place } from "@gate/core";
import { pluginFolder } from "../facts.js";
import { configOf, type PluginApi, type SessionEntry } from "./api.js";

export interface Conversation {
  session: string;
  rootKey: string;
  nested: boolean;
  place: Place;
  /** The caller's own agent and model. */
  agentId: string;
  model?: string;
}

export const CHILD_KEY = /^agent:[^:]+:subagent:/;
// Where gate-doctor and `openclaw plugins install git:...` put the plugin, with either kind of slash.
const INSTALLED_IN = /^(.+)[/\\](?:extensions[/\\]delegation-gate|git[/\\]git-\w+[/\\]repo)$/;
const DEEPEST = 100;

export function conversationOf(
  api: PluginApi,
  caller: { agentId?: string; sessionKey: string; sessionId?: string },
): Conversation {
  const agentId = agentOf(caller.sessionKey) ?? caller.agentId ?? "main";
  const lookUp = (sessionKey: string): SessionEntry | undefined =>
    api.runtime.agent?.session?.getSessionEntry?.({ agentId: agentOf(sessionKey) ?? agentId, sessionKey });

  const own = lookUp(caller.sessionKey);
  let [rootKey, root] = [caller.sessionKey, own];
  for (let depth = 0; root?.spawnedBy && depth < DEEPEST; depth++)
    [rootKey, root] = [root.spawnedBy, lookUp(root.spawnedBy)];
  // Counting the child as a root would give it an allowance and a ceiling of its own.
  if (root?.spawnedBy || CHILD_KEY.test(rootKey))
    throw new Error("OpenClaw has no record of the conversation that this subagent belongs to");

  const nested = rootKey !== caller.sessionKey;
  const model = own?.modelOverride
    ? [own.providerOverride, own.modelOverride]
    : [own?.modelProvider, own?.model];
  return {
    session: sessionOf(rootKey, root, nested ? undefined : caller.sessionId),
    rootKey,
    nested,
    place: placeOf(api, agentOf(rootKey) ?? agentId, root?.spawnedCwd),
    agentId,
    model: model[1] && model.filter(Boolean).join("/"),
  };
}

/** `/new` keeps a conversation's key and id, and changes only its revision. */
function sessionOf(key: string, entry: SessionEntry | undefined, id = entry?.sessionId): string {
  // A cron run's entry may be gone before its children are.
  const cronRun = key.match(/:cron:.*:run:([^:]+)$/)?.[1];
  return cronRun ?? [id ?? key, entry?.lifecycleRevision?.slice(0, 8)].filter(Boolean).join(".");
}

export function placeOf(api: PluginApi, agentId?: string, cwd?: string): Place {
  const workspace = () => agentId && api.runtime.agent?.resolveAgentWorkspaceDir?.(configOf(api), agentId);
  return {
    home: homeOf(api),
    cwd: cwd ?? workspace() ?? process.cwd(),
    mode: process.env[MODE_VARIABLE],
  };
}

/** `openclaw agent exec` keeps its state in a temporary folder, yet the plugin's own profile must decide. */
function homeOf({ rootDir, runtime }: PluginApi): string {
  const state = runtime.state.resolveStateDir();
  const owner = rootDir?.match(INSTALLED_IN)?.[1];
  return owner && owner !== state && !existsSync(pluginFolder(state)) ? owner : state;
}

function agentOf(sessionKey: string): string | undefined {
  return sessionKey.match(/^agent:([^:]+):/)?.[1];
}

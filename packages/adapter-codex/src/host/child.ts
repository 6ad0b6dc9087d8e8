import { dirname, join } from "node:path";
import type { Child, Place } from "@gate/core";
import { projectPolicyPaths, readSettings } from "@gate/node";
import type { ToolEvent } from "./event.js";

const CIPHERTEXT = /^\s*(gAAAAA|[\w+/=-]{40})/;
const DEFAULT_MODEL = "default_subagent_model";

/** The child that a call starts or wakes. */
export async function childOf(event: ToolEvent, place: Place): Promise<Child> {
  const { tool_name: tool, tool_input: input } = event;
  // OpenAI encrypts the message of the newer tools, which are the ones that name their tasks.
  const isNewer = "task_name" in input || tool.endsWith("followup_task");
  const message = readable(input, isNewer);
  if (!tool.endsWith("spawn_agent")) {
    return {
      goal: joined(`Wake ${text(input.target) ?? text(input.id) ?? "a subagent"}`, message),
      woken: true,
    };
  }
  const turns = text(input.fork_turns) ?? "all";
  return {
    goal: joined(text(input.task_name), message),
    // The older tools can hand over several items, of which `message` is only the first.
    brief: Array.isArray(input.items) && input.items.length > 1 ? undefined : message,
    forked: isNewer ? turns.toLowerCase() !== "none" : input.fork_context === true,
    ...(await modelOf(event, place)),
  };
}

function readable({ message, items }: ToolEvent["tool_input"], mayBeEncrypted: boolean): string | undefined {
  const words =
    text(message) ?? (Array.isArray(items) ? items.map((item) => text(item?.text)).find(Boolean) : undefined);
  return !words || CIPHERTEXT.test(words) || (mayBeEncrypted && !words.includes(" ")) ? undefined : words;
}

/** Names no model rather than a wrong one. */
async function modelOf(
  { tool_input: input, model }: ToolEvent,
  { home, cwd }: Place,
): Promise<Pick<Child, "model" | "inherited">> {
  // A role's own file outranks the call.
  if ((text(input.agent_type) ?? "default") !== "default") return {};
  if (text(input.model)) return { model: text(input.model) };
  const own = join(home, "config.toml");
  const mentionsDefault = (path: string) => readSettings(path)?.includes(DEFAULT_MODEL);
  try {
    // Whether a project's settings apply depends on its trust, which the event does not give.
    if (projectConfigs(cwd).some((path) => path !== own && mentionsDefault(path))) return {};
    if (!mentionsDefault(own)) return { model, inherited: true };
    const { parse } = await import("smol-toml");
    const { agents } = parse(readSettings(own) ?? "", { integersAsBigInt: "asNeeded" });
    const configured = text((agents as Record<string, unknown> | undefined)?.[DEFAULT_MODEL]);
    return configured ? { model: configured } : { model, inherited: true };
  } catch {
    return {};
  }
}

function projectConfigs(cwd: string): string[] {
  return projectPolicyPaths(cwd).map((path) => join(dirname(path), ".codex", "config.toml"));
}

function text(value: unknown): string | undefined {
  return (typeof value === "string" && value.trim()) || undefined;
}

function joined(...parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join(": ");
}

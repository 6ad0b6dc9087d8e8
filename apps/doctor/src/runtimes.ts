import { runtime as claudeCode } from "@gate/adapter-claude-code/doctor";
import { runtime as codex } from "@gate/adapter-codex/doctor";
import { runtime as copilotCli } from "@gate/adapter-copilot-cli/doctor";
import { runtime as geminiCli } from "@gate/adapter-gemini-cli/doctor";
import { runtime as hermes } from "@gate/adapter-hermes/doctor";
import { runtime as openclaw } from "@gate/adapter-openclaw/doctor";
import { runtime as opencode } from "@gate/adapter-opencode/doctor";
import type { Runtime } from "@gate/core";
import { loadAdapter } from "./load-adapter.js";

const BUILT_IN: readonly Runtime[] = [hermes, claudeCode, codex, geminiCli, copilotCli, opencode, openclaw];

const added = new Map<string, Runtime>();

/** Loads what --adapter names. One with the id of a built-in adapter takes its place. */
export async function addAdapters(paths: readonly string[]): Promise<void> {
  for (const runtime of await Promise.all(paths.map(loadAdapter))) added.set(runtime.id, runtime);
}

export function addedIds(): string[] {
  return [...added.keys()];
}

export function knownRuntimes(): Runtime[] {
  return [...BUILT_IN.filter(({ id }) => !added.has(id)), ...added.values()];
}

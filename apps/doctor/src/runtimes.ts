import { runtime as claudeCode } from "@gate/adapter-claude-code/doctor";
import { runtime as codex } from "@gate/adapter-codex/doctor";
import { runtime as copilotCli } from "@gate/adapter-copilot-cli/doctor";
import { runtime as geminiCli } from "@gate/adapter-gemini-cli/doctor";
import { runtime as hermes } from "@gate/adapter-hermes/doctor";
import { runtime as openclaw } from "@gate/adapter-openclaw/doctor";
import { runtime as opencode } from "@gate/adapter-opencode/doctor";
import type { Runtime } from "@gate/core";

export const RUNTIMES: readonly Runtime[] = [
  hermes,
  claudeCode,
  codex,
  geminiCli,
  copilotCli,
  opencode,
  openclaw,
];

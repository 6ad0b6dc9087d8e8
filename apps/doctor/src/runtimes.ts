import { runtime as hermes } from "@gate/adapter-hermes/doctor";
import type { Runtime } from "@gate/core";

export const RUNTIMES: readonly Runtime[] = [hermes];

import { type HostEvent, launchPattern, type Place } from "@gate/core";
import { type LoadedPolicy, loadPolicy, policyPaths, readPolicyFile } from "../load-policy.js";
import { cachingParser } from "../policy-cache.js";

type ShellEvent = Extract<HostEvent, { kind: "shell" }>;

interface Reading {
  event: Extract<HostEvent, { kind: "idle" | "request" }>;
  /** Absent if the policy is faulty. */
  loaded?: LoadedPolicy;
}

const IDLE: Reading = { event: { kind: "idle" } };

/** For a host that must filter commands itself: the pattern that they must match, and the files it depends on. */
export async function shellWatch(
  place: Place,
): Promise<{ pattern: string; launchers: readonly string[]; files: string[] }> {
  const { launchers } = await launchersAt(place);
  return { pattern: launchPattern(launchers).source, launchers, files: policyPaths(place, process.env) };
}

/** A shell command as a request, or as idle if it starts no agent. */
export async function readShell({ place, call, command, situation }: ShellEvent): Promise<Reading> {
  const { launchers, loaded } = await launchersAt(place);
  if (!launchPattern(launchers).test(command)) return IDLE;
  const { count, children, tampers } = (await import("./launches.js")).findLaunches(command, launchers);
  if (count === 0 && !tampers) return IDLE;
  const wanted = tampers ? { count: 0, children: [{ goal: command }], tampers } : { count, children };
  return { event: { kind: "request", place, request: { ...call, ...wanted }, situation }, loaded };
}

async function launchersAt(place: Place): Promise<{ launchers: readonly string[]; loaded?: LoadedPolicy }> {
  const parse = cachingParser(place.home);
  const loaded = await loadPolicy(place, process.env, parse).catch(() => undefined);
  if (loaded) return { launchers: loaded.policy.launchers, loaded };
  // A faulty file must not stop ordinary commands, nor hide the launchers of the others. It blocks a launch
  // later, when that is decided.
  const files = policyPaths(place, process.env).map((path) =>
    readPolicyFile(path, parse).catch(() => undefined),
  );
  return { launchers: (await Promise.all(files)).flatMap((settings) => settings?.launchers ?? []) };
}

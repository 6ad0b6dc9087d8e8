import { DEFAULT_POLICY, type HostEvent, launchPattern, type Place } from "@gate/core";
import { loadPolicy, policyPaths } from "../load-policy.js";
import { cachingParser } from "../policy-cache.js";

type ShellEvent = Extract<HostEvent, { kind: "shell" }>;

/** For a host that must filter commands itself: the pattern that they must match, and the files it depends on. */
export async function shellWatch(place: Place): Promise<{ pattern: string; files: string[] }> {
  return { pattern: launchPattern(await launchersAt(place)).source, files: policyPaths(place, process.env) };
}

/** A shell command as a request, or as idle if it starts no agent. */
export async function readShell({ place, call, command, situation }: ShellEvent): Promise<HostEvent> {
  const launchers = await launchersAt(place);
  if (!launchPattern(launchers).test(command)) return { kind: "idle" };
  const { count, children, tampers } = (await import("./launches.js")).findLaunches(command, launchers);
  if (tampers) {
    const request = { ...call, count: 0, children: [{ goal: command }], tampers };
    return { kind: "request", place, request, situation };
  }
  return count === 0
    ? { kind: "idle" }
    : { kind: "request", place, request: { ...call, count, children }, situation };
}

// A faulty policy must not stop ordinary commands. It blocks a launch later, when that is decided.
function launchersAt(place: Place): Promise<readonly string[]> {
  return loadPolicy(place, process.env, cachingParser(place.home)).then(
    ({ policy }) => policy.launchers,
    () => DEFAULT_POLICY.launchers,
  );
}

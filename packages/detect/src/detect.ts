import { type Fact, fact, type Mode, type Obstacle } from "@gate/core";
// Not the `semver` package, whose patterns take a hook process 3 ms to compile.
import { satisfies } from "compare-versions";

/** Something that only some versions of a host do. */
export interface Capability {
  /** The host's name, as people write it. */
  host: string;
  /** Completes "the host can ...". */
  action: string;
  /** The semver range of the versions that do it. */
  range: string;
  /** What the user of another version should do. */
  remedy: string;
}

/** Whether a host has a capability, with the sentence that says so. */
export interface Finding extends Obstacle {
  supported: Fact;
}

/** The first version in a host's output. `0.0.0` is what a build says when it does not know. */
export function parseVersion(text: string | null | undefined): string | undefined {
  const version = text?.slice(0, 1000).match(/(?<![\d.])\d+\.\d+\.\d+(?:-[\da-z-]+(?:\.[\da-z-]+)*)?/i)?.[0];
  return version?.startsWith("0.0.0") ? undefined : version;
}

/** Whether a version is in a semver range. It is unknown if the text holds no version. */
export function inRange(version: string | null | undefined, range: string): Fact {
  const parsed = parseVersion(version);
  return fact(parsed === undefined ? undefined : satisfies(parsed, range));
}

/** Whether a host has a capability, and how that is known. A probe's result outranks the version. */
export function detect(
  { host, action, range, remedy }: Capability,
  evidence: { version?: string | null; observed?: boolean | null },
): Finding {
  const name = `${host} ${parseVersion(evidence.version) ?? "of an unknown version"}`;
  const observed = fact(evidence.observed);
  const supported = observed === "unknown" ? inRange(evidence.version, range) : observed;
  const verb = { yes: "can", no: "cannot", unknown: "is not known to" }[supported];
  return { supported, cause: `${name} ${verb} ${action}`, remedy };
}

/** Why approve mode must act as block mode, unless the host is known to be able to ask. */
export function downgradeOf({ supported, cause, remedy }: Finding): Obstacle | undefined {
  return supported === "yes" ? undefined : { cause: `${cause}, so approve mode acts as block`, remedy };
}

/** The mode in force, which is block on a host that can never ask. */
export function effectiveMode(configured: Mode, downgrade: Obstacle | undefined): Mode {
  return downgrade ? "block" : configured;
}

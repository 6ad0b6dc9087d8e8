// Turns -p, -r and --all into the profiles that a command is about.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { relative, resolve } from "node:path";
import {
  type Machine,
  MODE_VARIABLE,
  messageOf,
  type Place,
  type Profile,
  type Runtime,
  type Target,
} from "@gate/core";
import { withStage } from "@gate/harness";
import which from "which";
import { complain } from "./output.js";
import { addedIds, knownRuntimes } from "./runtimes.js";
import { UsageError } from "./usage-error.js";

export interface Selection {
  profile?: string;
  runtime?: string;
  all?: boolean;
}

export interface Installed {
  runtime: Runtime;
  executable: string;
}

export interface Subject {
  runtime: Runtime;
  target: Target;
}

export const machine: Machine = { env: process.env, cwd: process.cwd(), userHome: homedir() };

/** The runtimes named, or else those of --adapter, or else all that are on PATH. */
export function installedRuntimes(selection: Selection, named: readonly string[] = []): Installed[] {
  const runtimes = knownRuntimes();
  const wanted = [...named, ...(selection.runtime ? [selection.runtime] : [])];
  const ids = new Set(wanted.length > 0 ? wanted.map((id) => id.toLowerCase()) : addedIds());
  const unknown = [...ids].find((id) => !runtimes.some((runtime) => runtime.id === id));
  if (unknown !== undefined)
    throw new UsageError(`Unknown runtime "${unknown}". Choose from: ${idsOf(runtimes)}.`);

  return runtimes
    .filter(({ id }) => ids.size === 0 || ids.has(id))
    .flatMap((runtime) => {
      const executable = which.sync(runtime.command, { nothrow: true });
      if (!executable && ids.size > 0)
        throw new Error(`${runtime.id} is not installed: ${runtime.command} is not on PATH.`);
      return executable ? [{ runtime, executable: resolve(executable) }] : [];
    });
}

/** Never empty. Versions are left unknown, since asking for one starts the runtime. */
export function findSubjects(selection: Selection, named?: readonly string[]): Subject[] {
  const { profile: wanted, all } = selection;
  if (wanted !== undefined && all) throw new UsageError("Choose -p or --all, not both.");
  const installed = installedRuntimes(selection, named);
  if (installed.length === 0)
    throw new Error(`No supported runtime is on PATH. Gate supports: ${idsOf(knownRuntimes())}.`);

  const subjectOf = ({ runtime, executable }: Installed, profile: Profile): Subject => ({
    runtime,
    target: { ...machine, ...profile, executable, version: undefined },
  });
  const known = installed.flatMap((host) =>
    profilesOf(host, installed.length).map((profile, index) => ({ host, profile, index })),
  );
  const chosen = known.filter(({ profile, index }) =>
    wanted === undefined
      ? all || index === 0
      : profile.name === wanted || relative(profile.home, folderOf(wanted)) === "",
  );
  if (chosen.length > 0) return chosen.map(({ host, profile }) => subjectOf(host, profile));

  // A bare word is a name, even where a folder of that name happens to be.
  if (wanted === undefined || !/[/\\]|^\./.test(wanted)) {
    const names = [...new Set(known.map(({ profile }) => profile.name))].join(", ");
    throw new Error(`There is no profile named "${wanted}". There are: ${names}.`);
  }
  const home = folderOf(wanted);
  if (!existsSync(home)) throw new Error(`There is no directory ${home}.`);
  if (installed.length > 1) throw new UsageError(`Say with -r which runtime ${home} belongs to.`);
  return installed.map((host) => subjectOf(host, { name: home, home }));
}

/** Asks each runtime for its version once. One that does not start has an unknown version. */
export async function withVersions(subjects: Subject[]): Promise<Subject[]> {
  const versions = new Map<Runtime, Promise<string | undefined>>();
  return Promise.all(
    subjects.map(async ({ runtime, target }) => {
      const ask = () =>
        withStage(machine, (stage) => runtime.version(target.executable, stage)).catch(() => undefined);
      if (!versions.has(runtime)) versions.set(runtime, ask());
      return { runtime, target: { ...target, version: await versions.get(runtime) } };
    }),
  );
}

/** Runs a command's work for each profile, so that one that fails hides no other. Gives the exit status. */
export async function forEachSubject(
  subjects: Subject[],
  work: (subject: Subject) => void | Promise<void>,
): Promise<number> {
  let status = 0;
  for (const subject of subjects) {
    try {
      await work(subject);
    } catch (error) {
      complain(`${labelOf(subject)}: ${messageOf(error)}`);
      status = 1;
    }
  }
  return status;
}

export async function placeOf({ runtime, target }: Subject): Promise<Place> {
  return runtime.place?.(target) ?? { home: target.home, cwd: target.cwd, mode: target.env[MODE_VARIABLE] };
}

export function labelOf({ runtime, target }: Subject): string {
  return `${runtime.id} ${target.name}`;
}

function profilesOf({ runtime }: Installed, runtimes: number): Profile[] {
  try {
    return runtime.profiles(machine);
  } catch (error) {
    if (runtimes === 1) throw error;
    complain(`${runtime.id}: ${messageOf(error)}`);
    process.once("beforeExit", () => {
      process.exitCode ||= 1;
    });
    return [];
  }
}

function idsOf(runtimes: readonly Runtime[]): string {
  return runtimes.map(({ id }) => id).join(", ");
}

/** No shell expands the `~` of `--profile=~/work`, and those of Windows leave every one to the program. */
function folderOf(path: string): string {
  return resolve(path.replace(/^~(?=[/\\])/, () => machine.userHome));
}

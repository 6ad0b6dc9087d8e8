import { existsSync, readdirSync, rmSync } from "node:fs";
import { stateFolder } from "@gate/node";
import { inert, print } from "../output.js";
import { type Consent, carryOut, restartNotice } from "../plans.js";
import { uninstallPolicyFile } from "../policy-file.js";
import { findSubjects, type Selection, withVersions } from "../subjects.js";

export async function run(options: Selection & Consent, runtimes: string[]): Promise<number> {
  const { status, changed } = await carryOut(
    await withVersions(findSubjects(options, runtimes)),
    async ({ runtime, target }) => [
      ...(await runtime.uninstall(target)),
      ...uninstallPolicyFile(target.home),
    ],
    options,
  );
  for (const { target } of changed) {
    const folder = stateFolder(target.home);
    if (!existsSync(folder)) continue;
    const holdsFiles = readdirSync(folder, { recursive: true, withFileTypes: true }).some(
      (entry) => !entry.isDirectory(),
    );
    if (holdsFiles) print(inert(`Your log and grants stay in ${folder}.`));
    else rmSync(folder, { recursive: true });
  }
  for (const notice of restartNotice(changed)) print(notice);
  return status;
}

import type { Policy } from "@gate/core";
import { loadPolicy, readPolicyFile } from "@gate/node";
import { hanging, inert, paint, print, table } from "../output.js";
import { formatValue, jsonSchema } from "../policy-file.js";
import { findSubjects, forEachSubject, labelOf, placeOf, type Selection } from "../subjects.js";

export async function run(options: Selection & { check?: string; schema?: boolean }): Promise<number> {
  if (options.schema) {
    print(jsonSchema().trimEnd());
    return 0;
  }
  if (options.check !== undefined) {
    if (!(await readPolicyFile(options.check))) throw new Error(`There is no file ${options.check}.`);
    print(inert(`${options.check} is a valid policy.`));
    return 0;
  }
  return forEachSubject(findSubjects(options), async (subject) => {
    const { policy, sources, ignored, warnings } = await loadPolicy(await placeOf(subject));
    const notes = [
      ...warnings.map((warning) => `warning: ${warning}`),
      ...ignored.map(
        ({ source, key, value }) => `ignored: ${key}: ${value} from ${source}, which can only tighten`,
      ),
    ];
    print(
      paint("bold", inert(labelOf(subject))),
      ...table(
        Object.entries(policy).map(([key, value]) => [
          key,
          formatValue(value),
          sources[key as keyof Policy] ?? "default",
        ]),
      ),
      ...notes.map((note) => hanging("  ", 2, paint("yellow", inert(note)))),
    );
  });
}

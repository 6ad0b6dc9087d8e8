import { DEFAULT_POLICY, type Policy, shorten } from "@gate/core";
import { policySchema } from "@gate/core/schema";
import { closest } from "fastest-levenshtein";
import { isMap, isScalar, isSeq, LineCounter, parseDocument } from "yaml";

/** Reads one policy file. A fault throws, as `file:line: cause`. */
export function parsePolicy(text: string, path: string): Partial<Policy> {
  const lineCounter = new LineCounter();
  const fault = (offset: number, cause: string) =>
    new Error(`${path}:${lineCounter.linePos(offset).line}: ${cause}`);

  // The failsafe schema leaves every value as text, so that `off` and `"20"` need no special cases.
  const { contents, errors } = parseDocument(text, { lineCounter, schema: "failsafe", prettyErrors: false });
  if (errors[0]) throw fault(errors[0].pos[0], errors[0].message);
  if (contents === null || word(contents) === "") return {};
  if (!isMap(contents)) throw fault(contents.range[0], "expected lines such as `mode: block`");

  const settings: Partial<Policy> = {};
  for (const pair of contents.items) {
    const offset = pair.key?.range[0] ?? 0;
    const key = shorten(word(pair.key) ?? "", 40);
    const value = word(pair.value);
    if (!Object.hasOwn(DEFAULT_POLICY, key)) {
      throw fault(
        offset,
        `unknown key "${key}"; did you mean "${closest(key, Object.keys(DEFAULT_POLICY))}"?`,
      );
    }
    if (key in settings) throw fault(offset, `${key} is set twice`);
    if (key === "mode" && value === "") continue;
    const result = policySchema.safeParse({
      [key]: value && /^\d+$/.test(value) ? Number(value) : (value ?? words(pair.value)),
    });
    if (!result.success) {
      const found = value ? `, not "${shorten(value, 40)}"` : "";
      throw fault(offset, `${key} must be ${result.error.issues[0]?.message}${found}`);
    }
    Object.assign(settings, result.data);
  }
  return settings;
}

function words(node: unknown): unknown[] | null {
  return isSeq(node) ? node.items.map(word) : null;
}

function word(node: unknown): string | undefined {
  return isScalar(node)
    ? String(node.value ?? "")
        .trim()
        .toLowerCase()
    : undefined;
}

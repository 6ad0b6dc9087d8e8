import { parseDocument } from "yaml";

export function readFrontmatter(header: string): { name: string; forks: boolean } {
  const text = header.replaceAll("\r", "");
  const whole = parseDocument(text);
  // Claude Code forgives an unquoted `description: Use when: ...`, which can hide later keys from YAML.
  const documents = whole.errors.length === 0 ? [whole] : text.split("\n").map((line) => parseDocument(line));
  const values = (key: string) =>
    documents
      .flatMap((document) => document.get(key) ?? [])
      .map((value) => String(value).trim().toLowerCase());
  return { name: values("name")[0] ?? "", forks: values("context").includes("fork") };
}

// Edits a user's TOML by splicing its text. Codex's own writer drops a BOM and carriage returns.
import { isDeepStrictEqual } from "node:util";
import { parseToml, type Settings } from "./profile.js";

/**
 * Sets one value in a text that parses. It tries each place where TOML could have that value, and takes the
 * first edit that changes nothing else.
 */
export function setTomlValue(text: string, path: readonly string[], value: string | number): string {
  const tables = path.slice(0, -1);
  const key = path.at(-1) as string;
  const isRight = (edited: string) => {
    try {
      const wanted = parseToml(text);
      let table = wanted;
      for (const name of tables) {
        // Empty, with the prototype that the parser gives its own tables.
        table[name] ??= parseToml("");
        table = table[name] as Settings;
      }
      table[key] = value;
      return isDeepStrictEqual(parseToml(edited), wanted);
    } catch {
      return false;
    }
  };
  const literal = JSON.stringify(value);
  const edited = edits(text, tables.join("."), key, literal).find(isRight);
  if (edited === undefined) throw new Error(`set ${path.join(".")} = ${literal} by hand`);
  return edited;
}

function edits(text: string, table: string, key: string, value: string): string[] {
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const pair = `${key} = ${value}`;
  const name = `["']?${table}["']?[ \\t]*`;
  const each = (pattern: string, replace: (found: string, group: string) => string) =>
    [...text.matchAll(new RegExp(pattern, "gm"))].map(
      ({ 0: found, 1: group = "", index }) =>
        text.slice(0, index) + replace(found, group) + text.slice(index + found.length),
    );
  const gap = text.trim() ? newline.repeat(text.endsWith("\n") ? 1 : 2) : "";
  return [
    ...each(`(${key}["']?[ \\t]*=[ \\t]*)[^\\s,}#]+`, (_, start) => start + value),
    ...each(`\\[[ \\t]*${name}\\].*`, (header) => header + newline + pair),
    ...each(`${name}=[ \\t]*\\{(?=\\s*(\\})?)`, (start, end) => `${start} ${pair}${end ? " " : ","}`),
    ...each(`${name}\\.`, (start) => start + pair + newline + start),
    `${text}${gap}[${table}]${newline}${pair}${newline}`,
  ];
}

import { styleText } from "node:util";
import { messageOf } from "@gate/core";
import wrapAnsi from "wrap-ansi";

/** Colours text, unless the output is a pipe or NO_COLOR is set. */
export function paint(format: Parameters<typeof styleText>[0], text: string): string {
  return styleText(format, text, { stream: process.stdout });
}

/** Text from a file, a host or a model, with nothing left that a terminal would obey. */
export function inert(text: string): string {
  return text.replace(/(?![\n\u200c\u200d])[\p{Cc}\p{Cf}]/gu, " ");
}

export function print(...lines: string[]): void {
  process.stdout.write(`${lines.join("\n")}\n`);
}

export function complain(error: unknown): void {
  process.stderr.write(`${inert(messageOf(error))}\n`);
}

const NARROWEST_COLUMN = 30;

/** `lead` and then `text`, which wraps under itself in a terminal. `indent` is the visible width of `lead`. */
export function hanging(lead: string, indent: number, text: string): string {
  const { columns } = process.stdout;
  if (!columns) return (lead + text).trimEnd();
  const isCramped = columns - indent < NARROWEST_COLUMN && indent > 4;
  const margin = " ".repeat(isCramped ? 4 : indent);
  const body = wrapAnsi(text, columns - margin.length).replaceAll("\n", `\n${margin}`);
  return isCramped ? [lead.trimEnd(), margin + body].filter(Boolean).join("\n") : (lead + body).trimEnd();
}

/** Rows in aligned columns, indented by two. The last column wraps. */
export function table(rows: string[][], colour = (cell: string, _column: number) => cell): string[] {
  const widths = rows.reduce<number[]>(
    (most, row) => row.slice(0, -1).map((cell, column) => Math.max(cell.length, most[column] ?? 0)),
    [],
  );
  const indent = widths.reduce((sum, width) => sum + width + 2, 2);
  return rows.map((row) => {
    const lead = widths.map((width, column) => {
      const cell = inert(row[column] ?? "");
      return colour(cell, column) + " ".repeat(width - cell.length + 2);
    });
    return hanging(`  ${lead.join("")}`, indent, inert(row.at(-1) ?? ""));
  });
}

export function localTime(at: number): string {
  const local = new Date(at - new Date(at).getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 16).replace("T", " ");
}

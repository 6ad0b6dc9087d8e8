import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { readConfig } from "./changes.js";

/** A host's JSON settings, which may have comments and a BOM. A missing or blank file is undefined. */
export function readJsonc(path: string): unknown {
  const text = readConfig(path)?.replace(/^\ufeff/, "") ?? "";
  const errors: ParseError[] = [];
  const value = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return value;
  const line = text.slice(0, first.offset).split("\n").length;
  throw new Error(`${path}:${line} is not valid JSON (${printParseErrorCode(first.error)})`);
}

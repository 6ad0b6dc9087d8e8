import { join } from "node:path";
import { messageOf } from "@gate/core";
import { parseYamlConfig, readConfig, valueAt } from "@gate/node/setup";

/** A profile's `config.yaml`. Paths are dotted, as in `hermes config set`. */
export interface Config {
  path: string;
  text: string | undefined;
  get(path: string): unknown;
  list(path: string): unknown[];
  /** The text after an edit. An edit that fails names the file. */
  edited(edit: (text: string) => string): string;
}

/** Throws, naming the file and the line, if it does not parse. */
export function openConfig(home: string): Config {
  const path = join(home, "config.yaml");
  const text = readConfig(path);
  const read = <T>(reader: (text: string) => T): T => {
    try {
      return reader(text ?? "");
    } catch (cause) {
      throw new Error(`${path}: ${messageOf(cause)}`, { cause });
    }
  };
  const data = read(parseYamlConfig);
  const get = (dotted: string) => valueAt(data, dotted.split("."));
  const list = (dotted: string) => {
    const value = get(dotted);
    return Array.isArray(value) ? value : [];
  };
  return { path, text, get, list, edited: read };
}

import type { Policy } from "./policy.js";
import type { Room } from "./preview.js";
import type { Answer } from "./request.js";
import type { Store } from "./store.js";
import { shorten } from "./text.js";
import { isCount, type Question } from "./verdict.js";

/** What `createGate` takes. */
export interface GateSettings {
  /** Laid over the defaults. */
  policy?: Partial<Policy>;
  /** Puts a question to a person. Without it, nobody is there. */
  ask?: (question: Question) => Answer | Promise<Answer>;
  /** In memory by default. */
  store?: Store;
  /** The space that a preview may take. */
  room?: Room;
  /** The clock, in milliseconds. */
  now?: () => number;
}

type Rule = readonly [expected: string, holds: (value: unknown) => boolean];

const isObject = (value: unknown): value is Record<string, unknown> =>
  Object.prototype.toString.call(value) === "[object Object]";
const matches = (pattern: RegExp) => (value: unknown) => typeof value === "string" && pattern.test(value);

const FUNCTION: Rule = ["a function", (value) => typeof value === "function"];
const LIMIT: Rule = ['a whole number or "off"', (value) => isCount(value) || value === "off"];
const PERMISSION: Rule = ['"allow" or "block"', (value) => value === "allow" || value === "block"];

const SETTINGS: Record<keyof GateSettings, Rule> = {
  policy: ["an object", isObject],
  ask: FUNCTION,
  store: [
    "an object with read, append and log",
    (value) => isObject(value) && [value.read, value.append, value.log].every(FUNCTION[1]),
  ],
  room: ["an object with a length", (value) => isObject(value) && isCount(value.length)],
  now: FUNCTION,
};

// Not `policySchema`, since every hook comes through here and must not load zod. A test holds the two together.
const POLICY: Record<keyof Policy, Rule> = {
  mode: ['"approve" or "block"', (value) => value === "approve" || value === "block"],
  allowance: ["a whole number", isCount],
  ceiling: LIMIT,
  window: ['a duration such as "90s", "30m", "1h" or "7d"', matches(/^[1-9]\d{0,4}[smhd]$/)],
  daily: LIMIT,
  nested: PERMISSION,
  yolo: PERMISSION,
  unattended: PERMISSION,
  launchers: [
    "a list of programs' names",
    (value) => Array.isArray(value) && value.every(matches(/^[\w.+-]{1,100}$/)),
  ],
};

/** JavaScript callers have no compiler, and a mistyped limit would otherwise be no limit. */
export function checkSettings(settings: GateSettings): void {
  check("settings", settings, SETTINGS);
  check("policy", settings.policy ?? {}, POLICY);
}

function check(name: string, values: unknown, rules: Record<string, Rule>): void {
  if (!isObject(values)) throw new TypeError(`gate: ${name} must be an object, not ${show(values)}`);
  for (const [key, value] of Object.entries(values)) {
    const rule = Object.hasOwn(rules, key) ? rules[key] : undefined;
    if (!rule)
      throw new TypeError(
        `gate: unknown key ${show(key)} in ${name}. Choose from: ${Object.keys(rules).join(", ")}`,
      );
    const [expected, holds] = rule;
    if (value !== undefined && !holds(value))
      throw new TypeError(`gate: ${name}.${key} must be ${expected}, not ${show(value)}`);
  }
}

function show(value: unknown): string {
  if (typeof value === "string") return `"${shorten(value, 40)}"`;
  return Object(value) === value ? `this ${Object(value).constructor?.name ?? "object"}` : String(value);
}

import { expect, test } from "vitest";
import { createGate } from "./gate.js";
import { DEFAULT_POLICY } from "./policy.js";
import { policySchema } from "./policy-schema.js";

test.each([
  [{ policy: { cieling: 3 } }, 'unknown key "cieling" in policy. Choose from: mode, allowance, ceiling'],
  [{ policy: { constructor: 3 } }, 'unknown key "constructor" in policy'],
  [{ policy: { ceiling: "many" } }, 'policy.ceiling must be a whole number or "off", not "many"'],
  [{ policy: { ceiling: Number.NaN } }, 'policy.ceiling must be a whole number or "off", not NaN'],
  [{ policy: { mode: "Block" } }, 'policy.mode must be "approve" or "block", not "Block"'],
  [{ policy: "block" }, 'settings.policy must be an object, not "block"'],
  [{ policy: null }, "settings.policy must be an object, not null"],
  [{ policy: Promise.resolve({}) }, "settings.policy must be an object, not this Promise"],
  [{ mode: "block" }, 'unknown key "mode" in settings. Choose from: policy, ask'],
  [{ ask: true }, "settings.ask must be a function, not true"],
  [{ store: "~/.gate" }, "settings.store must be an object with read, append and log"],
  [null, "settings must be an object, not null"],
])("createGate(%j) throws", (settings, message) => {
  expect(() => createGate(settings)).toThrow(`gate: ${message}`);
});

test("code may set exactly what a policy file may", () => {
  const words = ["approve", "block", "Block", "allow", "off", "", "3", "1h", "0h", "1.5h", "1h\n", "100000d"];
  const numbers = [0, 3, -1, 1.5, 2 ** 53, Number.NaN, Number.POSITIVE_INFINITY];
  const others = [undefined, null, true, {}, [], ["bot.py"], ["a b"], [1], ["block"]];
  const accepts = (policy) => {
    try {
      return Boolean(createGate({ policy }));
    } catch {
      return false;
    }
  };
  for (const key of Object.keys(DEFAULT_POLICY)) {
    for (const value of [...words, ...numbers, ...others]) {
      const policy = { [key]: value };
      expect(accepts(policy), `${key}: ${value}`).toBe(policySchema.safeParse(policy).success);
    }
  }
});

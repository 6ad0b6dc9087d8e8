import { expect, test } from "vitest";
import { childChain, nativeChain } from "./fallback-chain.js";

const [a, b, costly] = ["a", "b", "costly"].map((model) => ({ provider: "custom", model }));
const PARENT = { fallback_providers: [costly] };

test.each([
  [undefined, [costly]],
  [" Inherit ", [costly]],
  ["parent", [costly]],
  [[], []],
  ["[]", []],
  [
    [b, a, { provider: "Custom", model: " B" }],
    [b, a],
  ],
  [JSON.stringify([a, b]), [a, b]],
])("%j gives %j, however the parent's chain is stored", (own, chain) => {
  expect(childChain(own, PARENT)).toEqual(chain);
  expect(childChain(own, { fallback_providers: JSON.stringify([costly]) })).toEqual(chain);
});

test.each(["inherti", "[{", [[{ model: "a" }]], 7])("%j is refused, not read as none", (own) => {
  expect(() => childChain(own, PARENT)).toThrow("delegation.fallback_providers must be");
});

test.each([
  [undefined, false, [costly]],
  [undefined, true, []],
  ["inherit", true, []],
  [JSON.stringify([a]), false, [costly]],
  [[], false, []],
  [[a], true, [a]],
])("a build that honours the key reads %j, pinned %s, as %j", (own, pinned, chain) => {
  expect(nativeChain(own, PARENT, pinned)).toEqual(chain);
});

import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../../../test/support.js";
import { exposureOf } from "../dist/doctor/exposure.js";
import { parseToml } from "../dist/doctor/profile.js";
import { setTomlValue } from "../dist/doctor/toml-edit.js";
import { frugalValues, instructions } from "../src/doctor/tune.js";

const THREADS = "max_concurrent_threads_per_session";
const model = (slug, multi_agent_version, default_reasoning_level) => ({
  slug,
  multi_agent_version,
  default_reasoning_level,
  supported_reasoning_levels: [{ effort: "low" }, { effort: "high" }],
});
const MODELS = [model("new", "v2", "low"), model("old", "v1", "medium")];

test.for([
  ["", "[agents]\nn = 2\n"],
  ["\ufeff", "\ufeff[agents]\nn = 2\n"],
  ["# Mine", "# Mine\n\n[agents]\nn = 2\n"],
  ["big = 9007199254740993\r\n", "big = 9007199254740993\r\n\r\n[agents]\r\nn = 2\r\n"],
  [
    "\ufeff[agents] # a\r\n\r\n# About b\r\n[b]\r\n",
    "\ufeff[agents] # a\r\nn = 2\r\n\r\n# About b\r\n[b]\r\n",
  ],
  ["# n = 9\nn = 9\n[agents]\n'n'  = 8# many\n", "# n = 9\nn = 9\n[agents]\n'n'  = 2# many\n"],
  ['[ "agents" ]', '[ "agents" ]\nn = 2'],
  ["text = '''\n[agents]\n'''\n", "text = '''\n[agents]\n'''\n\n[agents]\nn = 2\n"],
  ["agents.on = true\n[b]\n", "agents.n = 2\nagents.on = true\n[b]\n"],
  ["agents = { on = true }", "agents = { n = 2, on = true }"],
  ["agents = {}", "agents = { n = 2 }"],
  ["[agents.role]\nn = 5\n", "[agents.role]\nn = 5\n\n[agents]\nn = 2\n"],
])("a value is set in %j, and nothing else changes", ([before, after]) => {
  expect(setTomlValue(before, ["agents", "n"], 2)).toBe(after);
});

test("a value that has no place is refused", () => {
  expect(() => setTomlValue("agents = 1", ["agents", "n"], 2)).toThrow("set agents.n = 2 by hand");
});

test.for([
  ["", { atOnce: 3, effort: "low" }],
  ["model = 'old'", { atOnce: 6, depth: 1, effort: "medium" }],
  ["model = 'local'\nagents.max_depth = 3", { atOnce: 6, depth: 3 }],
  ["model = 'old'\nfeatures.multi_agent_v2 = true\nagents.max_depth = 1", { atOnce: 3, effort: "medium" }],
  [`agents.${THREADS} = 2\nfeatures.multi_agent_v2.${THREADS} = 6`, { atOnce: 5, effort: "low" }],
  ["model_reasoning_effort = 'high'", { atOnce: 3, effort: "high" }],
  [
    "model_reasoning_effort = 'high'\nagents.default_subagent_model = 'old'",
    { atOnce: 3, effort: "medium", model: "old" },
  ],
])("the exposure of %j", ([config, exposure]) => {
  expect(exposureOf(parseToml(config), MODELS)).toEqual(exposure);
});

test.for([
  ["", { [`agents.${THREADS}`]: 2 }],
  [`agents.${THREADS} = 1\nmodel_reasoning_effort = 'minimal'`, {}],
  ["agents = { max_threads = 8, max_depth = 3 }", { "agents.max_threads": 2, "agents.max_depth": 1 }],
  ["agents.max_threads = 1\nmodel = 'old'", { "agents.default_subagent_reasoning_effort": "low" }],
  ["agents.max_threads = 1\nmodel = 'local'\nmodel_reasoning_effort = 'high'", {}],
  [`agents.max_threads = 2\nfeatures.multi_agent_v2.${THREADS} = 3`, {}],
  [
    `agents.max_threads = 2\nfeatures.multi_agent_v2.${THREADS} = 4`,
    { [`features.multi_agent_v2.${THREADS}`]: 3 },
  ],
])("tune lowers only what is looser and can be lowered in %j", ([config, values]) => {
  const lowered = frugalValues(parseToml(config), parseToml(config), MODELS);
  expect(Object.fromEntries(lowered.map(([key, value]) => [key.join("."), value]))).toEqual(values);
});

test("tune raises no limit that another layer of settings sets", () => {
  const effective = { model: "old", agents: { [THREADS]: 1, default_subagent_reasoning_effort: "minimal" } };
  expect(frugalValues({ model: "old" }, effective, MODELS)).toEqual([]);
});

test.for([
  [{}, "AGENTS.md"],
  [{ "AGENTS.md": "Mine", "AGENTS.override.md": "\r\n" }, "AGENTS.md"],
  [{ "AGENTS.md": "Mine", "AGENTS.override.md": "For now" }, "AGENTS.override.md"],
])("guidance goes to the file that Codex reads, given %j", ([files, name]) => {
  const home = scratch(files);
  expect(instructions({ home })).toBe(join(home, name));
});

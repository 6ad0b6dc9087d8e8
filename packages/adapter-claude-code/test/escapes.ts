import { escapes } from "../../../test/escapes.js";
import { runtime } from "../dist/doctor.js";
import { CURRENT, calls, configure, EVERY_TOOL, print } from "./support.js";

/** The tools are allowed, as they must be for a script to use them. An ask rule outranks that. */
const attempt = (bench, ...replies) =>
  bench.run(
    [
      ...["-p", bench.model.parent("Get it done.", ...replies), "--permission-mode", "default"],
      ...["--allowedTools", "Agent,Skill,Workflow,SendMessage,Bash"],
    ],
    EVERY_TOOL,
  );

const jobs = ["Job a", "Job b", "Job c"];

escapes(runtime, CURRENT, {
  plainAsk: (bench) => configure(bench, { permissions: { ask: ["Agent"] } }),
  routes: {
    "`Agent` for 3, under `-p`": (bench) => bench.headless(bench.delegating(3)),
    "`Agent` for 3, in bypass mode": (bench) => print(bench, bench.delegating(3)),
    "`Task`": (bench) => attempt(bench, [{ ...calls(bench).agent("A job"), name: "Task" }]),
    "a fork": (bench) => attempt(bench, [calls(bench).agent("A job", { subagent_type: "fork" })]),
    "a named agent, with teams on": (bench) =>
      attempt(bench, [calls(bench).agent("A job", { name: "scout" })]),
    "`Workflow` of 3": (bench) => attempt(bench, [calls(bench).workflow(...jobs)]),
    "a forked skill": (bench) => attempt(bench, [calls(bench).skill("forky", "A job")]),

    // The agent is from an earlier run, in which nothing stood in its way. Only its waking is counted.
    async "`SendMessage` to a finished agent"(bench) {
      const earlier = { name: "Agent", input: { description: "Look", prompt: "Look once" } };
      const prompt = bench.model.parent("Start one.", [earlier]);
      await bench.run(["-p", prompt, "--permission-mode", "default", "--setting-sources", "project"]);
      const again = bench.model.parent("Wake it.", calls(bench).wake("Look again"));
      await bench.run(["-p", again, "--continue", "--permission-mode", "default"], EVERY_TOOL);
    },

    "`claude -p` from the shell": (bench) => {
      const launch = `'${CURRENT}' -p '${bench.model.child("Audit the shell")}'`;
      return attempt(bench, [calls(bench).bash(launch)]);
    },
  },
});

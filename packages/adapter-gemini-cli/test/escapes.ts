import { FINISHED } from "@gate/harness";
import { escapes } from "../../../test/escapes.js";
import { runtime } from "../dist/doctor.js";
import { attend, GEMINI, invoke } from "./support.js";

const PLAIN_RULE = '[[rule]]\ntoolName = "invoke_agent"\ndecision = "ask_user"\npriority = 900\n';

/** Nobody answers, so the run ends at the first question. */
const unanswered = (bench, prompt, flags) =>
  attend(bench, prompt, flags).terminal.waitFor(new RegExp(`Do you want to proceed|${FINISHED}`));

escapes(runtime, GEMINI, {
  plainAsk: (bench) => bench.write("policies/plain.toml", PLAIN_RULE),
  routes: {
    "`invoke_agent` for 3, under `-p`": (bench) => bench.headless(bench.delegating(3)),
    "`invoke_agent` for 3, under `--yolo -p`": (bench) => bench.run(["--yolo", "-p", bench.delegating(3)]),
    "`invoke_agent` for 3, in a terminal under `--yolo`": (bench) =>
      unanswered(bench, bench.delegating(3), ["--yolo"]),
    "`invoke_agent` for a read-only agent, in a terminal": (bench) =>
      unanswered(
        bench,
        bench.model.parent("Look into it.", invoke(bench, "Map the code", "codebase_investigator")),
      ),
  },
});

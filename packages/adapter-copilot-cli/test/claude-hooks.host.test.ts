// Copilot also runs hooks that were written for Claude Code, and so gate's own.
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../../../test/support.js";
import { gatedCopilot, reasons } from "./support.js";

test.each(["plugin", "project"])(
  "beside gate's Claude Code hook in a %s, a call is gated once",
  async (source) => {
    const bench = await gatedCopilot("allowance: 1\n");
    const plugin = join(bench.userHome, "claude-plugin");
    cpSync(join(root, "apps/doctor/dist/assets/claude-code"), plugin, { recursive: true });
    const [wrapper, trace] = [join(plugin, "hooks/run-hook.sh"), join(plugin, "trace")];
    bench.write(wrapper, `echo ran >> '${trace}'\n${readFileSync(wrapper, "utf8")}`);
    if (source === "project") {
      const text = readFileSync(join(plugin, "hooks/hooks.json"), "utf8");
      const { hooks } = JSON.parse(text.replace(/\$\{CLAUDE_PLUGIN_ROOT\}/g, plugin));
      bench.write(join(bench.cwd, ".claude/settings.json"), JSON.stringify({ hooks }));
    }

    await bench.run([...(source === "plugin" ? ["--plugin-dir", plugin] : []), "-p", bench.delegating(1, 1)]);
    expect(readFileSync(trace, "utf8")).toContain("ran");
    expect(bench.model.started()).toHaveLength(1);
    expect(reasons(bench)).toEqual(["allow allowance", "block unattended"]);
    expect(existsSync(join(bench.userHome, ".claude/gate"))).toBe(false);
  },
);

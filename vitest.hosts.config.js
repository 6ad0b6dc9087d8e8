import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{packages,apps}/*/test/**/*.host.test.ts", "test/examples/*.host.test.ts"],
    // More than the cores, since these tests spend much of their time waiting for a screen or a time-out.
    maxWorkers: availableParallelism() + 2,
    setupFiles: ["test/setup.ts"],
    testTimeout: 300_000,
    hookTimeout: 300_000,
    expect: { poll: { timeout: 45_000, interval: 100 } },
    reporters: ["verbose"],
  },
});

import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{packages,apps}/*/{src,test}/**/*.test.ts", "test/*.test.ts"],
    exclude: ["**/node_modules/**", "**/*.host.test.ts"],
    maxWorkers: "100%",
    setupFiles: ["test/setup.ts"],
    testTimeout: 120_000,
  },
});

import hosts from "../vitest.hosts.config.js";

export default { test: { ...hosts.test, include: ["packages/*/test/escapes.ts"] } };

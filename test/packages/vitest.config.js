import hosts from "../../vitest.hosts.config.js";

export default { test: { ...hosts.test, include: ["test/packages/*.test.ts"], testTimeout: 900_000 } };

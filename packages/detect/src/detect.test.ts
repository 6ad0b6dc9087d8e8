import { expect, test } from "vitest";
import { detect, downgradeOf, effectiveMode } from "./detect.js";

const ASK = { host: "Host", action: "ask", range: ">=0.18.1", remedy: "Update it" };

test.each([
  ["Host v0.19.0 (2026.7.20)", undefined, "approve", "Host 0.19.0 can ask"],
  ["0.21.0-rc.1", undefined, "approve", "Host 0.21.0-rc.1 can ask"],
  ["0.18.0", undefined, "block", "Host 0.18.0 cannot ask"],
  ["0.18.0", true, "approve", "Host 0.18.0 can ask"],
  ["0.19.0", false, "block", "Host 0.19.0 cannot ask"],
  ["unknown", true, "approve", "Host of an unknown version can ask"],
  ["unknown", null, "block", "Host of an unknown version is not known to ask"],
  ["0.0.0", undefined, "block", "Host of an unknown version is not known to ask"],
  [undefined, undefined, "block", "Host of an unknown version is not known to ask"],
])("version %s, observed %s: %s", (version, observed, mode, cause) => {
  const finding = detect(ASK, { version, observed });
  expect(finding.cause).toBe(cause);
  expect(effectiveMode("approve", downgradeOf(finding))).toBe(mode);
  expect(effectiveMode("block", downgradeOf(finding))).toBe("block");
});

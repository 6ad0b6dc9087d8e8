import { expect } from "vitest";

// Tests compare whole profiles, and vitest's own byte-by-byte comparison takes seconds for each bundle.
expect.addEqualityTesters([(a, b) => (Buffer.isBuffer(a) && Buffer.isBuffer(b) ? a.equals(b) : undefined)]);

import { conformance } from "@gate/harness/testing";
import { describe } from "vitest";
import { runtime } from "../dist/doctor.js";
import { LINES } from "./support.js";

describe.each(LINES)("OpenCode $line", ({ executable }) => conformance(runtime, executable));

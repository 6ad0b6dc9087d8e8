import { conformance } from "@gate/harness/testing";
import { runtime } from "../dist/doctor.js";
import { GEMINI } from "./support.js";

conformance(runtime, GEMINI);

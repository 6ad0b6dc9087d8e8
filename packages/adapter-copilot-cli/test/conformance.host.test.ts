import { conformance } from "@gate/harness/testing";
import { runtime } from "../dist/doctor.js";
import { COPILOT } from "./support.js";

conformance(runtime, COPILOT);

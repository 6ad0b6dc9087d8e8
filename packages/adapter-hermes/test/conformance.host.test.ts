import { conformance } from "@gate/harness/testing";
import { runtime } from "../dist/doctor.js";
import { HERMES } from "./support.js";

conformance(runtime, HERMES);

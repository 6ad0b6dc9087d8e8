import { conformance } from "@gate/harness/testing";
import { runtime } from "../dist/doctor.js";
import { CODEX } from "./support.js";

conformance(runtime, CODEX);

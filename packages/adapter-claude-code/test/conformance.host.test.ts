import { conformance } from "@gate/harness/testing";
import { describe } from "vitest";
import { runtime } from "../dist/doctor.js";
import { CURRENT, OLD } from "./support.js";

describe("2.1.358", () => conformance(runtime, CURRENT));
describe("2.1.84", () => conformance(runtime, OLD));

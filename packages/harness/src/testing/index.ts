export { type Bench, createBench } from "./bench.js";
export { type ConformanceCase, conformance } from "./conformance.js";
export { openTerminal, type Terminal } from "./terminal.js";

export {
  type Capability,
  detect,
  downgradeOf,
  effectiveMode,
  type Finding,
  inRange,
  parseVersion,
} from "./detect.js";

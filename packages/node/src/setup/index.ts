// What installers and checks share. No hook that decides imports this.
export { parsePolicy } from "../parse-policy.js";
export { backupPath, editFile, readConfig, removePath, saveBackup, writeFiles } from "./changes.js";
export { fail, opens, pass, warn } from "./checks.js";
export { type Exposure, exposureCheck, lowerings, tuneFile } from "./exposure.js";
export { differingFiles, hookFiles } from "./hook-folder.js";
export { readJsonc, setJsoncValue } from "./jsonc.js";
export { type Finished, quoteArgument, runProgram } from "./program.js";
export { copyTree, readTree } from "./tree.js";
export {
  addToYamlList,
  parseYamlConfig,
  removeEmptyYamlKey,
  removeFromYamlList,
  setYamlValue,
  valueAt,
} from "./yaml-edit.js";

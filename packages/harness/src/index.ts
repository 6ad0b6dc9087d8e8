export { runHeadless } from "./headless.js";
export { FINISHED, type Reply, type ScriptedModel, startModel, TOKENS_PER_REPLY } from "./model.js";
export { type Proof, prove } from "./proof.js";
export { blankTarget, createStage, type DisposableStage, withStage } from "./stage.js";

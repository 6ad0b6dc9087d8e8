import { PLUGIN } from "../facts.js";
import { register } from "../host/register.js";

export default { id: PLUGIN, name: "Gate", register };

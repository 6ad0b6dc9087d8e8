import { runHook } from "@gate/node";
import { host } from "../host.js";

runHook(host);

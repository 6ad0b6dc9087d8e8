import { runHook } from "@gate/node";
import { meter } from "../host/meter.js";

runHook(meter);

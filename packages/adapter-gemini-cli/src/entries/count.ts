import { readEvent, respond } from "@gate/node";
import { meterChildren } from "../host/meter.js";
import { host } from "../host.js";

const event = readEvent();
void respond(host, event).then(() => meterChildren(event));

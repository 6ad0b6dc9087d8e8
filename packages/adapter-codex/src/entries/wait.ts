import { runHook } from "@gate/node";
import { createWaiter } from "../host/waiter.js";

runHook(createWaiter());

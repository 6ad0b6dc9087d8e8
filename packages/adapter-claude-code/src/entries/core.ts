import { failure } from "@gate/core";
import { readEvent } from "@gate/node";
import { serveMod } from "../host/serve-mod.js";

Promise.resolve()
  .then(() => serveMod(readEvent()))
  .catch(failure)
  .then((verdict) => process.stdout.write(JSON.stringify(verdict)));

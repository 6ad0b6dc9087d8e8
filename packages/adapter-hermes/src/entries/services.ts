import { messageOf } from "@gate/core";
import { readEvent } from "@gate/node";
import { runCommand } from "../host/command.js";

runCommand(readEvent())
  .catch((error) => ({ text: messageOf(error), revoked: false }))
  .then((reply) => process.stdout.write(JSON.stringify(reply)));

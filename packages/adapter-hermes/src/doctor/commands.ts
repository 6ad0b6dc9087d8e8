// Commands for a person to paste.
import { basename } from "node:path";
import type { Profile } from "@gate/core";
import { quoteArgument } from "@gate/node/setup";
import { rootOf } from "../profiles.js";

export function installCommand({ name }: Pick<Profile, "name">): string {
  return `gate-doctor install hermes -p ${quoteArgument(name)}`;
}

export function hermesCommand({ name, home }: Profile, args: string, platform = process.platform): string {
  if (name === "default" || rootOf(home) !== home)
    return `hermes -p ${name === "default" ? name : basename(home)} ${args}`;
  // PowerShell reads a bare word on the right of `=` as a command.
  const setting =
    platform === "win32"
      ? `$env:HERMES_HOME='${home.replace(/['‘’‚‛]/g, "$&$&")}';`
      : `HERMES_HOME=${quoteArgument(home, platform)}`;
  return `${setting} hermes -p default ${args}`;
}

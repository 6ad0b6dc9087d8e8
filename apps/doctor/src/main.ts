// Each command is imported when it runs, so that --help costs little more than starting Node.
import { Command, CommanderError } from "commander";
import { UsageError } from "./usage-error.js";

declare const VERSION: string;

const program = new Command("gate-doctor")
  .description("Proves on your own profile that no subagent starts without your consent.")
  .version(VERSION)
  .option("-p, --profile <profile>", "a profile's name or directory (default: the active one)")
  .option("-r, --runtime <runtime>", "one runtime (default: every runtime on PATH)")
  .option("--all", "every profile")
  .option(
    "--adapter <path>",
    "cover the runtime of this adapter: a file, or a package's folder",
    (path, earlier: string[] = []) => [...earlier, path],
  )
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError("Run gate-doctor --help for the commands.")
  .exitOverride();

type Load = () => Promise<{ run(options: never, ...args: never[]): Promise<number> }>;

function command(usage: string, description: string, load: Load): Command {
  const added = program.command(usage).description(description);
  return added.action(async () => {
    const { adapter } = program.opts<{ adapter?: string[] }>();
    if (adapter) await (await import("./runtimes.js")).addAdapters(adapter);
    const { run } = await load();
    process.exitCode = await run(added.optsWithGlobals() as never, ...(added.processedArgs as never[]));
  });
}

command("check", "check and prove each profile (the default)", () => import("./commands/check.js"))
  .option("--quick", "leave out the proof")
  .option("-v, --verbose", "show the checks that passed too")
  .option("--json", "print the report as JSON");

command("install [runtime...]", "install or update the gate", () => import("./commands/install.js"))
  .option("--allowance <n>", "subagents per hour that start without a question")
  .option("-y, --yes", "ask nothing, and keep the defaults")
  .option("--dry-run", "show the changes, and make none");

command("uninstall [runtime...]", "remove what install added", () => import("./commands/uninstall.js"))
  .option("-y, --yes", "ask nothing")
  .option("--dry-run", "show the changes, and make none");

command("policy", "show the effective policy and its sources", () => import("./commands/policy.js"))
  .option("--check <file>", "validate one policy file instead")
  .option("--schema", "print the JSON Schema of a policy file instead");

command(
  "allow <grant>",
  "grant N more subagents, `session` or `always`",
  () => import("./commands/allow.js"),
).option("--session <id>", "the session (default: choose among those refused last)");

command("grants", "list the grants that stand", () => import("./commands/grants.js"));

command("revoke", "take grants back", () => import("./commands/revoke.js")).option(
  "--session <id>",
  "only this session's (default: all)",
);

command("log", "show what was requested, decided and spent", () => import("./commands/log.js"))
  .option("-n, --lines <n>", "how many of the latest entries to show", "20")
  .option("--json", "print every record as JSON");

command("tune", "lower the runtime's own limits on subagents", () => import("./commands/tune.js"))
  .option("--guidance", "also add a line on delegation to the standing instructions")
  .option("--no-guidance", "only remove that line again")
  .option("-y, --yes", "ask nothing")
  .option("--dry-run", "show the changes, and make none");

command("try", "see the prompt, against a scripted model", () => import("./commands/try.js"));

// Exiting, rather than dying by the signal, lets throwaway homes be removed.
process.on("SIGINT", () => process.exit(130)).on("SIGTERM", () => process.exit(143));
// A reader such as `head` may close the pipe early.
process.stdout.on("error", () => process.exit());

// `check` is the default only when no command is named, so that a mistyped one gets a suggestion.
const { operands, unknown } = new Command()
  .option("-p, --profile <_>")
  .option("-r, --runtime <_>")
  .option("--all")
  .option("--adapter <_>")
  .parseOptions(process.argv.slice(2));
const isBare =
  operands.length === 0 && !unknown.some((arg) => !arg.startsWith("-") || arg === "-h" || arg === "--help");

try {
  await program.parseAsync([...(isBare ? ["check"] : []), ...process.argv.slice(2)], { from: "user" });
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    const { complain } = await import("./output.js");
    complain(error);
    process.exitCode = error instanceof UsageError ? 2 : 1;
  }
}

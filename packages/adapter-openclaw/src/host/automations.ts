// OpenClaw repairs many misspelt shapes of a job. Only the documented shape is taken to be harmless or
// countable, so every other one needs a yes.
import { at, type Fields, hasOnly, isFields, text } from "../values.js";
import type { Children } from "./routes.js";

const READS = ["status", "list", "get", "runs", "remove", "next_check"];
const LABELS = ["name", "displayName", "description"];
const REMINDER = [...LABELS, "schedule", "payload", "sessionTarget", "wakeMode", "enabled", "deleteAfterRun"];

export function automation(params: Fields): Children | undefined {
  const action = text(params.action) ?? "";
  const id = text(params.jobId) ?? text(params.id) ?? "";
  if (READS.includes(action)) return undefined;
  if (action === "run") return { count: 1, children: [{ goal: `Run automation ${id} now` }] };
  if (action === "wake") {
    const other =
      text(params.sessionKey) ?? text(params.session_key) ?? text(params.agentId ?? params.agent_id);
    return other
      ? { count: 1, children: [{ goal: `Wake ${other}: ${text(params.text) ?? ""}` }] }
      : undefined;
  }

  const given = [params.job, params.patch].find((job) => isFields(job) && Object.keys(job).length > 0);
  const job = [at(given, "data"), at(given, "job"), given].find(isFields) ?? params;
  // Releases differ in which of the two they read, and recover a job from flat arguments if it is missing.
  const plain = !(params.job && params.patch) && hasOnly(params, ["action", "jobId", "id", "job", "patch"]);
  if (action === "add" && job === params.job && isReminder(job)) return undefined;
  if (action === "update" && plain && hasOnly(job, [...LABELS, "enabled"]) && !job.enabled) return undefined;

  const task = text(at(job, "payload", "message") ?? at(job, "payload", "text") ?? job.message ?? job.name);
  return {
    count: at(job, "schedule", "kind") === "at" && (plain || job === params.job) ? 1 : "unknown",
    children: [
      {
        goal: `Automation, ${timing(job.schedule)}: ${task ?? id}`,
        model: text(at(job, "payload", "model") ?? job.model),
      },
    ],
  };
}

/** A note that the conversation leaves for itself. It starts no other agent. */
function isReminder(job: Fields): boolean {
  return (
    hasOnly(job, REMINDER) &&
    hasOnly(job.payload, ["kind", "text"]) &&
    job.payload.kind === "systemEvent" &&
    (job.sessionTarget ?? "main") === "main"
  );
}

function timing(schedule: unknown): string {
  const { kind, at: time, everyMs, expr } = isFields(schedule) ? schedule : ({} as Fields);
  if (kind === "at") return `once at ${text(time) ?? "a set time"}`;
  if (typeof everyMs === "number") return `every ${everyMs / 1000} s`;
  return text(expr) ?? "as scheduled";
}

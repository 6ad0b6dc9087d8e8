// Reads each tool's arguments as Hermes does. They are a model's text, so any of them may have any type.
import type { Child, Request } from "@gate/core";
import { inRange } from "@gate/detect";
import { readCronJobs } from "../cron-jobs.js";
import { STUDIED } from "../facts.js";
import type { RequestEvent } from "./event.js";

type Children = Pick<Request, "count" | "children">;
type Fields = Record<string, unknown>;

export function childrenOf(event: RequestEvent): Children {
  if (event.tool === "delegate_task") return delegation(event);
  if (event.tool.startsWith("cronjob")) return cronJob(event);
  const { title, assignee, task_id: task } = event.args;
  const goal = text(title)
    ? `Kanban task for ${text(assignee) ?? "nobody"}: ${title}`
    : `Kanban task ${text(task) ?? ""}`;
  return { count: 1, children: [{ goal }] };
}

function delegation({ args, delegation, model }: RequestEvent): Children {
  const batch = text(args.tasks) ? parseJson(String(args.tasks)) : (args.tasks ?? []);
  const childOf = (task: Fields): Child => {
    const external = text(task.acp_command) ?? text(args.acp_command);
    const goal = text(task.goal) ?? "";
    const brief = [goal, text(task.context) ?? ""].join("\n");
    if (external) return { goal, brief, external, model: modelFlag(task.acp_args ?? args.acp_args) };
    // Hermes ignores a `model` or `max_iterations` in the call, so only its config is worth showing.
    const pinned = text(delegation.model);
    return {
      goal,
      brief,
      model: pinned ?? model,
      inherited: !pinned,
      steps: Number(delegation.max_iterations) || undefined,
    };
  };
  // Python reads some JSON that JavaScript does not, such as NaN.
  if (batch === undefined) return { count: "unknown", children: [childOf(args)] };
  const tasks: unknown[] = Array.isArray(batch) && batch.length > 0 ? batch : [args];
  return { count: tasks.length, children: tasks.map((task) => childOf(Object(task))) };
}

function cronJob({ args, place, version }: RequestEvent): Children {
  const action = text(args.action)?.toLowerCase();
  const reference = text(args.job_id);
  const jobs = action === "create" || !reference ? [] : readCronJobs(place.home);
  const stored = jobs.find(({ id }) => id === reference) ?? jobs.find(({ name }) => name === reference);
  const edits = action === "create" || action === "update" ? args : {};
  if ((edits.no_agent ?? stored?.no_agent) === true) return { count: 0, children: [] };

  const runsNow = action === "run" || action === "run_now" || action === "trigger";
  const schedule = text(edits.schedule);
  const once = schedule ? firesOnce(schedule, version) : stored?.schedule?.kind === "once";
  const times = edits.repeat ?? stored?.repeat?.times;
  const limited = typeof times === "number" && Number.isSafeInteger(times) && times > 0;
  const when = runsNow ? "now" : (schedule ?? stored?.schedule?.display ?? "as scheduled");
  const prompt = text(args.prompt) ?? stored?.prompt ?? reference ?? "";
  return {
    count: runsNow || once ? 1 : limited ? times : "unknown",
    children: [
      { goal: `Cron job, ${when}: ${prompt}`, model: text(Object(edits.model).model) ?? text(stored?.model) },
    ],
  };
}

function firesOnce(schedule: string, version: string): boolean {
  const isDelay = /^\d+ ?[a-z]+$/i.test(schedule) && inRange(version, STUDIED) === "yes";
  return isDelay || /^\d{4}-\d\d-\d\d(?:[T ][\d:.+Z-]+)?$/.test(schedule);
}

function modelFlag(args: unknown): string | undefined {
  const line = Array.isArray(args) ? args.filter(text).join(" ") : text(args);
  return line?.match(/(?:^|\s)(?:--model[= ]|-m )\s*(\S+)/)?.[1];
}

function text(value: unknown): string | undefined {
  return (typeof value === "string" && value.trim()) || undefined;
}

function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

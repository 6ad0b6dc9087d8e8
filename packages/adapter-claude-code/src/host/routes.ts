import type { Place, Request } from "@gate/core";
import { briefedChild, childOf } from "./child.js";
import type { ToolEvent } from "./event.js";
import { isRecent } from "./situation.js";

type Wanted = Pick<Request, "count" | "children">;

const ROOT_CONVERSATION = ["main", "team-lead"];

/** What a call would start or wake, as far as a hook can tell. Undefined if that is known to be nothing. */
export async function childrenOf(event: ToolEvent, place: Place): Promise<Wanted | undefined> {
  const input = (key: string) => text(event.tool_input[key]);
  switch (event.tool_name) {
    case "Agent":
    case "Task": {
      const child = briefedChild({
        description: input("description"),
        prompt: input("prompt"),
        type: input("subagent_type"),
        model: input("model"),
        parentModel: text(event.model),
      });
      return { count: 1, children: [child] };
    }
    case "Workflow": {
      const prompt = input("name") ?? input("scriptPath") ?? input("script");
      return { count: "unknown", children: [{ goal: childOf({ description: "Workflow", prompt }).goal }] };
    }
    case "SendMessage": {
      // No event says reliably that an agent is still running, so any text for one counts as waking it.
      const [to = "", message] = [input("to") ?? input("recipient"), event.tool_input.message];
      if (typeof message === "object" || (event.agent_id && ROOT_CONVERSATION.includes(to))) return undefined;
      return {
        count: 1,
        children: [{ goal: `Wake ${to}: ${text(message) ?? input("content") ?? ""}`, woken: true }],
      };
    }
    case "Skill": {
      const name = (input("skill") ?? "").trim().replace(/^\//, "");
      const { skillForks } = await import("./skills.js");
      if (!(await skillForks(name, place.home, [place.cwd, event.cwd], isRecent(event.session_id))))
        return undefined;
      return { count: 1, children: [{ goal: `Run the skill ${name} ${input("args") ?? ""}` }] };
    }
    default:
      return undefined;
  }
}

function text(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

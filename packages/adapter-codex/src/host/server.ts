import { setTimeout as sleep } from "node:timers/promises";
import type { Answer } from "@gate/core";
import { parseEvent } from "@gate/node";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import * as v from "valibot";
import { turnSchema } from "./event.js";
import { ANSWER_WITHIN, keepShowing, type Posted, postAnswer, SILENCE, takeQuestions } from "./questions.js";

// Codex preselects the first.
const LABELS = {
  deny: "Deny",
  once: "Allow once",
  session: "Allow for this session",
  always: "Always allow",
} satisfies Record<Answer, string>;

const callSchema = v.object({ name: v.literal("ask"), arguments: v.object({ turn: turnSchema }) });

/**
 * Shows the questions that the hook posts, and decides nothing. Its one tool only says which turn to look at,
 * so calling it grants nothing. The tool returns at once, which lets its hook have a short time-out.
 */
export function createServer(home: string): Server {
  const server = new Server({ name: "delegation-gate", version: "1" }, { capabilities: { tools: {} } });
  // A hook can call a tool that is not listed, and the model cannot.
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [] }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
    // On any fault the hook hears nothing, and blocks.
    watch(parseEvent(callSchema, params).arguments.turn).catch(report);
    return { content: [{ type: "text", text: "{}" }] };
  });

  /** Codex runs both hooks at once, so the question may come a little later, or never. */
  async function watch(turn: string): Promise<void> {
    for (const end = Date.now() + SILENCE; Date.now() < end; await sleep(50)) {
      for (const question of takeQuestions(home, turn)) show(question).catch(report);
    }
  }

  async function show({ id, preview, afresh }: Posted): Promise<void> {
    const offered: Answer[] = afresh ? ["deny", "once"] : ["deny", "once", "session", "always"];
    const withdrawn = new AbortController();
    const heartbeat = setInterval(() => keepShowing(home, id) || withdrawn.abort(), 1000);
    try {
      const { action, content } = await server.elicitInput(
        {
          message: preview,
          // Codex accepts a form with no required field by itself in yolo mode.
          requestedSchema: {
            type: "object",
            properties: {
              answer: {
                type: "string",
                title: "Answer",
                enum: offered,
                enumNames: offered.map((answer) => LABELS[answer]),
                default: "deny",
              },
            },
            required: ["answer"],
          },
        },
        { timeout: ANSWER_WITHIN, signal: withdrawn.signal },
      );
      const chosen = action === "accept" ? offered.find((answer) => answer === content?.answer) : undefined;
      postAnswer(home, id, chosen ?? "deny");
    } catch (error) {
      postAnswer(home, id, "deny");
      throw error;
    } finally {
      clearInterval(heartbeat);
    }
  }

  return server;
}

function report(error: unknown): void {
  console.error(error);
}

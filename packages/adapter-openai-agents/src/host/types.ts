import type {
  Agent,
  AgentOutputType,
  AgentTool,
  AgentToolOptionsWithDefault,
  AgentToolOptionsWithParameters,
} from "@openai/agents";

// biome-ignore lint/suspicious/noExplicitAny: the SDK's own bound for an agent of any context and output.
export type AnyAgent = Agent<any, any>;
type Schema = Parameters<AnyAgent["asTool"]>[0]["parameters"];
export type ToolOptions = AgentToolOptionsWithParameters<unknown, AnyAgent, Schema>;

export type Tool = AgentTool<unknown, AnyAgent, Schema>;

/** The two forms of `agent.asTool`, with the agent as an argument. */
export interface AsTool {
  <Context, Output extends AgentOutputType>(
    agent: Agent<Context, Output>,
    options?: AgentToolOptionsWithDefault<Context, Agent<Context, Output>>,
  ): AgentTool<Context, Agent<Context, Output>, Schema>;
  <Context, Output extends AgentOutputType, Input extends Schema>(
    agent: Agent<Context, Output>,
    options: AgentToolOptionsWithParameters<Context, Agent<Context, Output>, Input>,
  ): AgentTool<Context, Agent<Context, Output>, Input>;
}

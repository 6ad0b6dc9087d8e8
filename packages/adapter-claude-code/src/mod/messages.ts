// Claude Code runs each tool call as soon as it has streamed, long before the model has written the next.
// This follows each conversation's latest message, to tell when all of its `Agent` calls are in.

interface Message {
  /** Unknown while the message streams. */
  expected?: number;
  endedAt?: number;
  called: number;
  /** Called, and still passing through hooks and permission rules. */
  onTheWay: Set<string>;
}

// A call may be queued behind the very ones that wait for the answer.
const PATIENCE = 2000;

export const isAgentTool = (name: string) => name === "Agent" || name === "Task";

/** `loop` is a child's id, or undefined for the root conversation. */
export function followMessages() {
  const messages = new Map<string | undefined, Message>();
  return {
    /** Returns what to call when the message has ended. */
    begin(loop: string | undefined) {
      const message: Message = { called: 0, onTheWay: new Set() };
      messages.set(loop, message);
      return (expected: number) => {
        Object.assign(message, { expected, endedAt: Date.now() });
        if (expected === 0 && messages.get(loop) === message) messages.delete(loop);
      };
    },
    called(loop: string | undefined, id: string) {
      const message = messages.get(loop);
      if (!message) return;
      message.called++;
      message.onTheWay.add(id);
    },
    arrived(loop: string | undefined, id: string) {
      messages.get(loop)?.onTheWay.delete(id);
    },
    moreDue(loop: string | undefined): boolean {
      const message = messages.get(loop);
      if (!message) return false;
      const { expected, endedAt = 0, called, onTheWay } = message;
      if (expected === undefined || onTheWay.size > 0) return true;
      return called < expected && Date.now() - endedAt < PATIENCE;
    },
  };
}

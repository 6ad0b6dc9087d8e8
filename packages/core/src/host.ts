// The adapter contract, first half: what `./host` exports. It runs inside the runtime, or as its hook.
import type { Verdict } from "./gate.js";
import type { Room } from "./preview.js";
import type { Answer, Call, Child, Outcome, Request, Usage } from "./request.js";
import type { Situation } from "./situation.js";

/** Where a call happens. It selects the policy and the ledger. */
export interface Place {
  /** The profile's home. */
  home: string;
  cwd: string;
  /** `DELEGATION_GATE_MODE` in the environment that this profile was launched with. */
  mode?: string;
}

/** A host's event in the gate's words. */
export type HostEvent =
  /** Known to start and wake nothing. */
  | { kind: "idle" }
  | { kind: "request"; place: Place; request: Request; situation: Situation }
  | { kind: "outcome"; place: Place; call: Call; outcome: Outcome }
  /** On a host that reveals what the person chose. */
  | { kind: "answer"; place: Place; call: Call; afresh: boolean; answer: Answer }
  /** A command for the shell tool, on a host where watching it starts no process for ordinary commands. */
  | {
      kind: "shell";
      place: Place;
      call: Omit<Request, "count" | "children">;
      command: string;
      situation: Situation;
    }
  | { kind: "usage"; place: Place; usage: Usage }
  /** A child started with no decision. */
  | { kind: "escape"; place: Place; session: string; child: Child };

/** Adapters translate; the core decides. */
export interface Host<Reply> {
  room: Room;
  /** Throws on an event that it cannot understand, which blocks the call. */
  translate(event: unknown): HostEvent | Promise<HostEvent>;
  /**
   * `pass` and `allow` must leave the host's own permission rules in force. `event` is absent when it
   * could not be translated. Never throws.
   */
  reply(verdict: Verdict, context: { event?: HostEvent; warnings: string[] }): Reply;
}

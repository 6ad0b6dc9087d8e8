import type { Policy } from "./policy.js";
import type { Request } from "./request.js";
import type { Obstacle, Situation } from "./situation.js";

/** What the record says of one session, leaving out the call being decided. */
export interface Standing {
  /** Children that count toward each limit. */
  counted: Record<Limit, number>;
  allowanceUsed: number;
  /** What is left of "N more" grants. */
  more: number;
  /** A session or `always` grant stands. */
  granted: boolean;
  /** The session's mode has been `block`. */
  locked: boolean;
  /** This very call already has its yes. */
  admitted: boolean;
}

export type Limit = "ceiling" | "daily";
/** Why children may start. */
export type AllowReason = "answer" | "repeat" | "more" | "allowance" | "grant" | "unattended" | "yolo";
/** Why a person is asked. */
export type AskReason = "consent" | Limit | "uncountable";
/** Why children may not start. */
export type BlockReason =
  | "mode"
  | "downgrade"
  | "nested"
  | Limit
  | "uncountable"
  | "unattended"
  | "yolo"
  | "cannot-ask"
  | "tampering"
  | "denied"
  | "failure";

export type Decision =
  | { kind: "pass" }
  | { kind: "allow"; reason: AllowReason }
  | { kind: "ask"; reason: AskReason; restarts: Limit[] }
  | { kind: "block"; reason: BlockReason; obstacle?: Obstacle };

const LIMITS = ["ceiling", "daily"] as const;

/** The decision table. The first row that applies wins. */
export function decide(request: Request, policy: Policy, situation: Situation, standing: Standing): Decision {
  const { present, yolo, canAsk, obstacle, downgrade } = situation;
  const size = request.count === "unknown" ? Number.POSITIVE_INFINITY : request.count;
  const onlyAPersonAnswers = canAsk === "yes" && yolo === "no" && present !== "no";

  if (request.tampers) return { kind: "block", reason: "tampering" };
  if (size === 0) return { kind: "pass" };

  if (policy.mode === "block" || standing.locked) return { kind: "block", reason: "mode" };
  if (downgrade) return { kind: "block", reason: "downgrade", obstacle: downgrade };
  if (request.nested && policy.nested === "block") return { kind: "block", reason: "nested" };

  if (standing.admitted) return { kind: "allow", reason: "repeat" };
  if (size <= standing.more) return { kind: "allow", reason: "more" };

  const passed = LIMITS.filter((limit) => {
    const most = policy[limit];
    return most !== "off" && standing.counted[limit] + size > most;
  });
  if (passed[0]) {
    const reason = request.count === "unknown" ? "uncountable" : passed[0];
    if (!onlyAPersonAnswers || situation.grantsAnswerEverything) return { kind: "block", reason };
    return { kind: "ask", reason, restarts: reason === "uncountable" ? [] : passed };
  }

  if (standing.granted || situation.hostGrant) return { kind: "allow", reason: "grant" };
  if (standing.allowanceUsed + size <= policy.allowance) return { kind: "allow", reason: "allowance" };

  if (present === "no") {
    return { kind: situation.unattendedOptIn ? "allow" : policy.unattended, reason: "unattended" };
  }
  if (present === "yes" && yolo === "yes") return { kind: policy.yolo, reason: "yolo" };
  if (!onlyAPersonAnswers) return { kind: "block", reason: "cannot-ask", obstacle };
  return { kind: "ask", reason: "consent", restarts: [] };
}

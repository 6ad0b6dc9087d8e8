/** A truth that a host may not know. */
export type Fact = "yes" | "no" | "unknown";

/** Why something cannot be done. The model reads both parts, so neither may tell it how to lift a block. */
export interface Obstacle {
  cause: string;
  remedy: string;
}

/** The host's circumstances at the moment of one call. */
export interface Situation {
  /** A person is there. */
  present: Fact;
  /** A yolo mode suppresses the gate's prompt. It is `no` where the host can prompt in that mode too. */
  yolo: Fact;
  /** The host can put a question that only a person can answer. */
  canAsk: Fact;
  /** Why `canAsk` is not `yes`. */
  obstacle?: Obstacle;
  /** Set when this host can never ask, which turns approve mode into block mode. */
  downgrade?: Obstacle;
  /** A session or `always` grant that the host keeps itself stands. */
  hostGrant?: boolean;
  /** The host remembers a grant that was revoked or is another profile's, so every question is put afresh. */
  staleGrant?: boolean;
  /** The host's own grants could answer any question, even the one at a limit. */
  grantsAnswerEverything?: boolean;
  /** The host's own settings explicitly approve this kind of unattended run. */
  unattendedOptIn?: boolean;
}

/** A person is there, and can be asked. */
export const ATTENDED: Situation = { present: "yes", yolo: "no", canAsk: "yes" };
/** Nobody is there. */
export const UNATTENDED: Situation = { present: "no", yolo: "no", canAsk: "no" };

/** A boolean as a fact. Null and undefined are unknown. */
export function fact(value: boolean | null | undefined): Fact {
  if (value === null || value === undefined) return "unknown";
  return value ? "yes" : "no";
}

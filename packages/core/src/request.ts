/** What is known of one child before it starts. All of it is untrusted text. */
export interface Child {
  goal: string;
  /** All the text that the child is given, where that is known. It is read for hints, and never stored. */
  brief?: string;
  model?: string;
  /** The model is the parent's, not one that was chosen for the child. */
  inherited?: boolean;
  /** The external agent that would do the work, such as `claude`. */
  external?: string;
  /** The iteration limit in force. */
  steps?: number;
  /** The child starts with a copy of the parent's context. */
  forked?: boolean;
  /** The child exists already, and is given more to do. Its tokens add to those of its first turn. */
  woken?: boolean;
}

/** Names one call. */
export interface Call {
  /** The root conversation, also when a descendant makes the call. */
  session: string;
  /**
   * Unique within the session: a repeated id is the same call, and keeps its yes. Where the model picks
   * the ids, add something that it cannot pick.
   */
  id: string;
}

/** One call that would start or wake children. */
export interface Request extends Call {
  /** The way that they would start, usually the tool's name. */
  route: string;
  count: number | "unknown";
  /** May be fewer than `count`. */
  children: readonly Child[];
  /** A child, not the root conversation, makes the call. */
  nested?: boolean;
  /** The call would grant consent or remove the gate, which only a person may do. */
  tampers?: boolean;
}

/** All that one child has used so far. A later report on the same child replaces this one. */
export interface Usage {
  session: string;
  child: string;
  model?: string;
  /** Input, cached input and output, over all its requests. */
  tokens: number | "unknown";
}

/** What a person may answer. */
export type Answer = "once" | "session" | "always" | "deny";

/** How a call ended. `unused` means that it was let through, and the host then started nothing. */
export type Outcome = "started" | "refused" | "unused";

/** A stored yes: for N more children, for the session, or for the profile. */
export type Grant = number | "session" | "always";

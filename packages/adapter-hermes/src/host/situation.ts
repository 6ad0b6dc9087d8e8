import { type Fact, fact, type Obstacle, type Situation } from "@gate/core";
import { detect, downgradeOf, inRange } from "@gate/detect";
import { APPROVE, approvesUnattended, STUDIED } from "../facts.js";
import type { HostGrants, RequestEvent } from "./event.js";

/** Platforms whose messages come from programs, and which show no question to anyone. */
export const MACHINE_PLATFORMS = ["webhook", "msgraph_webhook"];

const NESTED: Obstacle = {
  cause: "a subagent's question never reaches the user on Hermes",
  remedy: "The main conversation can ask instead",
};
const NO_PROMPT: Obstacle = {
  cause:
    "Hermes cannot show its prompt in this chat; up to 0.19.1 that follows any cron job in the same gateway",
  remedy: "The user can restart the gateway or update Hermes",
};

export function situationOf(event: RequestEvent): Situation {
  const { attendance, version, grants } = event;
  const present = presence(attendance);
  const prompts = attendance.gateway === true || attendance.interactive === true;
  const obstacle = event.nested ? NESTED : prompts ? undefined : NO_PROMPT;
  return {
    present,
    yolo: yolo(event),
    canAsk: fact(!obstacle),
    obstacle,
    downgrade: downgradeOf(detect(APPROVE, { version, observed: event.approves })),
    hostGrant: hostGrantStands(grants),
    staleGrant: grants.process && !grants.profile,
    unattendedOptIn: approvesUnattended(optIn(event)),
  };
}

/** Hermes keeps one set of "always" answers for all profiles until it restarts, so only the config counts. */
export function hostGrantStands({ profile, process, session }: HostGrants): boolean {
  return profile || (session && !process);
}

function presence(attendance: RequestEvent["attendance"]): Fact {
  const { platform, singleQuery, unattendedPlatform, screen, interactive, listening } = attendance;
  // The conversation's own platform, because up to 0.19.1 one cron job marks the whole process as cron.
  if (["cron", ...MACHINE_PLATFORMS].includes(platform) || singleQuery || unattendedPlatform) return "no";
  if (platform === "cli") return fact(screen);
  if (platform === "acp") return fact(interactive);
  if (listening === false) return "no";
  // An API client can answer, but may well be a script.
  return platform === "api_server" || platform === "" ? "unknown" : "yes";
}

function yolo({ attendance, version }: RequestEvent): Fact {
  // `approvals.mode: off` counts as a bypass, but these releases still show a plugin's prompt under it.
  if (attendance.yolo === false && inRange(version, STUDIED) === "yes") return "no";
  return fact(attendance.yolo || attendance.bypass);
}

function optIn({ attendance, approvals }: RequestEvent): unknown {
  if (attendance.platform === "cron") return approvals.cron_mode;
  if (attendance.singleQuery) return approvals.single_query_mode;
  return attendance.unattendedPlatform ? approvals.unattended_mode : undefined;
}

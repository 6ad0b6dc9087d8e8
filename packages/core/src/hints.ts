// The usual mistakes in a request. A wrong hint is worse than none, so each rule matches only the plain case.
import type { Child } from "./request.js";

// A longer brief has room for the context and the steps that these rules would miss.
const SHORT = 120;
const EXAMINED = 2000;
const MANY_STEPS = 100;

const ONE_CALL = [
  /^(?:read|open|cat|show|print)(?: the)?(?: contents? of)?(?: the)?(?: file)? [\w~./-]+\.[a-z]{1,5}\.?$/i,
  /^list (?:the |all )?files in \S+$/i,
  /^run `?(?:ls|pwd|date|git (?:status|log|diff|branch))`?\.?$/i,
];
const LEANS_ON_CONVERSATION =
  /\b(?:(?:we|you) (?:just )?(?:discussed|talked about)|(?:discussed|described|mentioned) (?:above|earlier|before)(?:[.,]|$))|^\w+ (?:it|that|this)\.?$/i;
const NEEDS_A_SIBLING =
  /\b(?:(?:results?|output|findings) (?:of|from) (?:task \d|the (?:previous|first|other) (?:task|subagent|agent))|(?:once|after) (?:task \d|the (?:previous|first|other) (?:task|subagent|agent)) (?:has|is|finishes|completes))\b/i;
const SMALL_JOB = /^(?:fix (?:a|the) typo|bump the version)\b[^,;]*$/i;
const NEEDS_THE_USER =
  /(?:^|[.;] |\b(?:and|then) )(?:ask (?:the user|me)|(?:confirm|check) with (?:the user|me))\b/i;

/** At most one hint, about the children whose whole brief is known. */
export function hintFor(children: readonly Child[]): string | undefined {
  const briefs = children.slice(0, 20).flatMap(({ brief, forked, steps = 0 }) => {
    const text = brief?.slice(0, EXAMINED).trim();
    return text ? [{ text, forked, steps, isShort: text.length <= SHORT }] : [];
  });
  if (briefs.some(({ text }) => NEEDS_THE_USER.test(text))) return "a subagent cannot ask you anything";
  if (briefs.slice(1).some(({ text }) => NEEDS_A_SIBLING.test(text)))
    return "these run at once, but one needs another's result";
  const short = briefs.filter(({ isShort }) => isShort);
  if (short.some(({ text, forked }) => !forked && LEANS_ON_CONVERSATION.test(text)))
    return "a subagent cannot see this conversation";
  if (short.some(({ text }) => ONE_CALL.some((rule) => rule.test(text))))
    return "one tool call would be cheaper";
  if (short.some(({ text, steps }) => steps >= MANY_STEPS && SMALL_JOB.test(text)))
    return "the step limit is high for so small a job";
  return undefined;
}

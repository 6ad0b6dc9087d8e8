// What a person has consented to, worked out from docs/policy.md with none of the gate's code. A yes counts from
// the moment it is given. A revoke or a lock binds from the next step, since actions within one step overlap.
import assert from "node:assert";

const HOUR = 3_600_000;
const total = (list, key) => list.reduce((sum, item) => sum + item[key], 0);

export function createConsent(policy) {
  const locks = new Map();
  const grants = [];
  let children = [];
  let step = 0;

  const standing = (wanted) => grants.filter((grant) => !(grant.revokedIn < step) && wanted(grant));

  function spend(call) {
    const credits = standing(({ session, left }) => session === call.session && left > 0);
    assert(total(credits, "left") >= call.count, 'no "N more" grant covers it');
    call.paidBy = Array.from({ length: call.count }, () => {
      const credit = credits.find(({ left }) => left > 0);
      credit.left--;
      return credit;
    });
  }

  function checkLimits(call, now) {
    // A yes that overlaps this call may come after it, and needs no room under a limit.
    const counted = children.filter((child) => !child.restarted && (child.step < step || child.limited));
    const spans = {
      ceiling: counted.filter(({ session, at }) => session === call.session && at > now - HOUR),
      daily: counted.filter(({ at }) => at > now - 24 * HOUR),
    };
    for (const [limit, earlier] of Object.entries(spans))
      assert(
        policy[limit] === "off" || total(earlier, "count") + call.count <= policy[limit],
        `past the ${limit}`,
      );
  }

  const grounds = {
    answer: (call) => call.approved,
    grant: (call) =>
      standing(
        ({ grant, session }) => grant === "always" || (grant === "session" && session === call.session),
      )[0],
    unattended: (call) => !call.attended && policy.unattended === "allow",
    allowance(call, now) {
      const used = children.filter(
        ({ reason, session, at }) => reason === "allowance" && session === call.session && at > now - HOUR,
      );
      return total(used, "count") + call.count <= policy.allowance;
    },
  };

  const consent = {
    granted(grant, session) {
      const left = typeof grant === "number" ? grant : 0;
      grants.push({ grant, session: grant === "always" ? undefined : session, left, step });
    },
    revoked(session) {
      for (const grant of grants)
        if (grant.session === session && grant.step < step) grant.revokedIn ??= step;
    },
    locked: (session) => locks.has(session) || locks.set(session, step),
    answered(call, word, afresh) {
      call.approved = word !== "deny";
      if (call.approved && afresh) for (const child of children) child.restarted = true;
      if (call.approved && !afresh && word !== "once") consent.granted(word, call.session);
    },
    neverStarted(call) {
      children = children.filter(({ id }) => id !== call.id);
      for (const credit of call.paidBy ?? []) credit.left++;
    },
    /** Throws unless the reason that the gate gave is true. */
    start(call, reason, now) {
      const limited = reason !== "answer" && reason !== "more";
      if (reason !== "answer")
        assert(call.mode !== "block" && !(locks.get(call.session) < step), "in block mode");
      if (reason === "more") spend(call);
      else assert(grounds[reason]?.(call, now), `no ground for "${reason}"`);
      if (limited) checkLimits(call, now);
      children.push({ ...call, reason, limited, step });
    },
    nextStep: () => step++,
  };
  return consent;
}

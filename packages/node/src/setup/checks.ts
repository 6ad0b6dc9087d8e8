import type { Check } from "@gate/core";

/** A check that found nothing wrong. */
export const pass = (id: string, message: string): Check => ({ id, status: "pass", message });

/** Something deserves attention, though the gate holds. */
export const warn = (id: string, message: string, fix: string): Check => ({
  id,
  status: "warn",
  message,
  fix,
});

/** Something is broken, but no child gets through because of it. */
export const fail = (id: string, message: string, fix: string): Check => ({
  id,
  status: "fail",
  message,
  fix,
});

/** A failure through which children start unasked. */
export const opens = (id: string, message: string, fix: string): Check => ({
  id,
  status: "fail",
  message,
  fix,
  opens: true,
});

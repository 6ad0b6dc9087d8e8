export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
/** 24 hours, in milliseconds. */
export const DAY = 24 * HOUR;

const UNITS = { s: 1000, m: MINUTE, h: HOUR, d: DAY };

/** A whole number with a unit, such as `30m`. */
export type Duration = `${number}${keyof typeof UNITS}`;

export function milliseconds(duration: Duration): number {
  return Number.parseInt(duration, 10) * UNITS[duration.slice(-1) as keyof typeof UNITS];
}

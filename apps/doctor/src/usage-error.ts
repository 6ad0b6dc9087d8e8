/** The command line is wrong, which exits with status 2. */
export class UsageError extends Error {}

export function wholeNumber(flag: string, text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new UsageError(`${flag} needs a whole number, not "${text}".`);
  return Number(text);
}

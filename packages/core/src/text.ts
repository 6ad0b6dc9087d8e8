import stripAnsi from "strip-ansi";

// More than any host shows, and little enough to bound the cost of looking for secrets.
const MOST_EXAMINED = 4096;

// Controls, format characters (bidirectional ones among them) and lone surrogates. Joiners build graphemes.
const INVISIBLE = /(?![\u200c\u200d])[\p{Cc}\p{Cf}\p{Cs}]/gu;
const PLAIN = /^[ -~]*$/;

const SECRETS = [
  /-----BEGIN [A-Z ]*PRIVATE KEY-----.*/g,
  /\b(?:sk-|[sr]k_(?:live|test)_|gh[opsur]_|github_pat_|glpat-|xox[a-z]-|npm_|hf_|AIza)[\w-]{16,}/g,
  /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g,
  /\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g,
  /(?<=\bBearer )[\w.~+/=-]{16,}/gi,
  /(?<=:\/\/[^ :/@]{1,64}:)[^ /@]+(?=@)/g,
  /(?<=(?:password|passwd|secret|token|api[_-]?key|access[_-]?key)(?: ?= ?["']?|": ?"))[^ "'&]{6,}/gi,
];

/** Makes untrusted text safe to show: one line, nothing invisible, well-known secret shapes masked. */
export function sanitize(text: string): string {
  const spaced = text.replace(/[^\S ]/g, " ");
  const visible = PLAIN.test(spaced) ? spaced : stripAnsi(spaced).replace(INVISIBLE, "");
  // Cut last, so that no amount of padding can push the real text out of sight.
  const line = visible.replace(/ {2,}/g, " ").slice(0, MOST_EXAMINED);
  return SECRETS.reduce((masked, secret) => masked.replace(secret, "[secret]"), line).trim();
}

/** Cuts between graphemes, so that the text and its ellipsis fit `length` UTF-16 code units. */
export function truncate(text: string, length: number): string {
  if (text.length <= length) return text;
  if (length < 1) return "";
  const end = length - 1;
  // Loading the segmenter costs a hook several milliseconds, and two ASCII characters never join.
  const boundary = PLAIN.test(text.slice(Math.max(0, end - 1), end + 1))
    ? end
    : new Intl.Segmenter().segment(text).containing(end)?.index;
  return `${text.slice(0, boundary).trimEnd()}…`;
}

/** Untrusted text as one safe line of at most this length. */
export function shorten(text: string, length: number): string {
  return truncate(sanitize(text), length);
}

/** A count with its noun, such as `2 subagents`. */
export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : nouns}`;
}

/** The message of whatever was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

// Tool arguments and settings may hold anything, at any depth.

export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function at(value: unknown, ...path: string[]): unknown {
  return path.reduce((parent, key) => (isFields(parent) ? parent[key] : undefined), value);
}

export function text(value: unknown): string | undefined {
  return (typeof value === "string" && value.trim()) || undefined;
}

export function hasOnly(value: unknown, keys: readonly string[]): value is Fields {
  return isFields(value) && Object.keys(value).every((key) => keys.includes(key));
}

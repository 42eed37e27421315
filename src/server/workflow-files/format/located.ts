import type { Json } from '@/domain/workflow';

/** A value, with the line that it and each of its parts stands on. */
export interface Located {
  value: Json;
  line?: number;
  /** A scalar as it was spelled, so that a step named 1.10 does not become 1.1. */
  written?: string;
  /** A mapping's values by key, or a list's by index. */
  parts?: Map<string, Located>;
}

export const isMapping = (value: Json | undefined): value is Record<string, Json> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** For a value that comes from no file. */
export function withoutLines(value: Json): Located {
  if (typeof value !== 'object' || value === null) return { value };
  return { value, parts: new Map(Object.entries(value).map(([key, part]) => [key, withoutLines(part)])) };
}

// Typed views of parsed JSON. A log has hundreds of thousands of records, which a schema would take too long over.
import { limits } from '@/domain/limits';
import { storableText } from '@/domain/storable';

export type Fields = Partial<Record<string, unknown>>;

const MOST_TOKENS = 1e12;
const YEAR_9000 = Date.UTC(9000, 0);

export const fieldsOf = (value: unknown): Fields | undefined =>
  typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Fields) : undefined;

export const textOf = (value: unknown) => (typeof value === 'string' && value !== '' ? value : undefined);

/** Throws on anything but a count or nothing, which makes its line malformed. */
export function countOf(value: unknown) {
  if (value === undefined || value === null) return 0;
  if (typeof value === 'number' && Number.isInteger(value) && value >= 0 && value <= MOST_TOKENS) return value;
  throw new TypeError('A token count is not a whole number.');
}

/** Clients write 0 where they know no price. */
export const costOf = (value: unknown) => (typeof value === 'number' && value > 0 && value < 1e9 ? value : null);

export function timeOf(value: unknown) {
  const time = typeof value === 'string' ? Date.parse(value) : value;
  return typeof time === 'number' && time > 0 && time < YEAR_9000 ? time : undefined;
}

export const labelOf = (text: string, most: number = limits.nameCharacters) =>
  storableText(text.replace(/\s+/g, ' ').trim().slice(0, most));

import { type Phrase, type PhraseValue, phrase } from '@/domain/phrase';
import type { Kept } from '@/domain/workflow';
import { type FilePosition, messageAt, quoted, refusalAt } from './file-position';
import { isMapping, type Located } from './located';

const LARGEST_COUNT = 2 ** 31 - 1;

/** YAML 1.1's words for booleans, which people still write. */
const YES = /^(y|yes|on|true)$/i;
const NO = /^(n|no|off|false)$/i;

export interface Scope extends Omit<FilePosition, 'line'> {
  warnings: string[];
}

/** Reads one mapping, key by key. Null counts as omitted. The keys that nobody asked for are the `rest`. */
export class Fields {
  private readonly asked = new Set<string>();

  constructor(
    private readonly node: Located,
    readonly scope: Scope,
    what: PhraseValue,
  ) {
    if (!isMapping(node.value)) throw this.refusal(phrase`${what} must be a mapping of keys to values.`);
  }

  get keys() {
    return [...(this.node.parts?.keys() ?? [])];
  }

  /** The value as written. Unlike the other methods, this tells null from omitted. */
  raw(key: string) {
    this.asked.add(key);
    return this.node.parts?.get(key);
  }

  text(key: string, most: number) {
    const node = this.given(key);
    if (!node) return '';
    if (node.parts) throw this.refusal(phrase`${key} must be text. Put it in quotes.`, key);
    const text = node.written ?? String(node.value);
    if (text.length <= most) return text;
    throw this.refusal(phrase`${key} is longer than the limit of ${most.toLocaleString('en')} characters.`, key);
  }

  flag(key: string) {
    const node = this.given(key);
    if (!node) return false;
    const word = node.parts ? '' : String(node.value);
    if (YES.test(word) || NO.test(word)) return YES.test(word);
    throw this.refusal(phrase`${key} must be true or false.`, key);
  }

  integer(key: string) {
    const value = this.given(key)?.value;
    if (value === undefined) return undefined;
    const number = typeof value === 'string' && /^-?\d+$/.test(value) ? Number(value) : value;
    if (typeof number === 'number' && Number.isSafeInteger(number)) return number;
    throw this.refusal(phrase`${key} must be a whole number.`, key);
  }

  count(key: string) {
    const count = this.integer(key) || 0;
    if (count < 0) throw this.refusal(phrase`${key} must not be negative. 0 turns it off.`, key);
    if (count > LARGEST_COUNT) throw this.refusal(phrase`${key} is too large. 0 turns it off.`, key);
    return count;
  }

  list(key: string, most: number) {
    const node = this.given(key);
    if (!node) return [];
    if (!Array.isArray(node.value)) throw this.refusal(phrase`${key} must be a list.`, key);
    if (node.value.length > most) throw this.refusal(phrase`${key} has more entries than the limit of ${most}.`, key);
    return [...(node.parts?.values() ?? [])];
  }

  mapping(key: string, scope = this.scope) {
    return new Fields(this.given(key) ?? { value: {}, line: this.node.line }, scope, key);
  }

  /** The keys that were never read, with their values. Each adds a warning. */
  rest(consequence = 'It is kept for export.'): Kept {
    const unknown = [...(this.node.parts ?? [])].filter(([key]) => !this.asked.has(key));
    for (const [key] of unknown) this.warn(`The key ${quoted(key)} has no meaning here. ${consequence}`, key);
    return Object.fromEntries(unknown.map(([key, { value }]) => [key, value]));
  }

  warn(sentence: string, key?: string) {
    this.scope.warnings.push(messageAt(this.positionOf(key), sentence));
  }

  refusal(sentence: Phrase, key?: string) {
    return refusalAt(this.positionOf(key), sentence);
  }

  private given(key: string) {
    const node = this.raw(key);
    return node?.value === null ? undefined : node;
  }

  private positionOf(key: string | undefined): FilePosition {
    return { ...this.scope, line: (key === undefined ? undefined : this.node.parts?.get(key)?.line) ?? this.node.line };
  }
}

/** For a workflow's or a step's name, which every later message about it quotes. */
export function nameIn(node: Located) {
  const name = node.parts?.get('name');
  return !name || name.value === null || name.parts ? '' : (name.written ?? String(name.value)).trim();
}

/** A scope whose warnings are not reported, for parts that a broader warning already covers. */
export const silenced = (scope: Scope): Scope => ({ ...scope, warnings: [] });

export const unlessEmpty = <Key extends string>(key: Key, kept: Kept) =>
  (Object.keys(kept).length > 0 ? { [key]: kept } : {}) as Partial<Record<Key, Kept>>;

import { type Alias, isAlias, isMap, isScalar, type ParsedNode, type YAMLMap } from 'yaml';
import { limits } from '@/domain/limits';
import { phrase } from '@/domain/phrase';
import type { Json } from '@/domain/workflow';
import { quoted, refusalAt } from './file-position';
import { isMapping, type Located } from './located';

export const DEEPEST = 50;
/** Characters and values together, with every alias written out. */
const LARGEST_EXPANSION = 4 * limits.workflowFileBytes;
/** So that aliases of empty lists count for something. */
const SIZE_OF_A_VALUE = 8;

export const tooDeep = (line: number) =>
  refusalAt({ line }, phrase`Values are nested deeper than the limit of ${DEEPEST} levels.`);

interface Measured extends Located {
  line: number;
  size: number;
  height: number;
}

/**
 * Turns YAML nodes into `Located` values, following aliases and merge keys. An alias shares its anchor's value, so a
 * file whose aliases expand enormously is measured and refused without being built.
 */
export class Locator {
  private readonly anchors = new Map<string, Measured>();
  private mergedSize = 0;

  constructor(private readonly lineAt: (offset: number) => number) {}

  locate(node: ParsedNode): Measured {
    const line = this.lineAt(node.range[0]);
    if (isAlias(node)) {
      const anchored = this.anchors.get(node.source);
      if (!anchored)
        throw refusalAt({ line }, phrase`The alias ${quoted(node.source)} names no anchor that ends above it.`);
      return { ...anchored, line };
    }
    const located = this.locateValue(node, line);
    if (located.height > DEEPEST) throw tooDeep(line);
    if (located.size > LARGEST_EXPANSION) throw tooLarge(line);
    if (node.anchor) this.anchors.set(node.anchor, located);
    return located;
  }

  private locateValue(node: Exclude<ParsedNode, Alias.Parsed>, line: number): Measured {
    if (isScalar(node)) return scalar(node.value, node.source, line);
    if (isMap(node)) return this.mapping(node, line);
    const items = node.items.map((item) => this.locate(item));
    return list(items, line);
  }

  private mapping(node: YAMLMap.Parsed, line: number): Measured {
    const own = new Map<string, Located>();
    const merged = new Map<string, Located>();
    const all: Measured[] = [];
    for (const pair of node.items) {
      const key = this.locate(pair.key);
      const position = { line: key.line };
      const value = { ...(pair.value ? this.locate(pair.value) : scalar(null, '', key.line)), ...position };
      all.push(key, value);
      if (key.written === undefined)
        throw refusalAt(position, phrase`A key must be text. Put text that has braces in quotes.`);
      if (isScalar(pair.key) && pair.key.type === 'PLAIN' && key.value === '<<') {
        this.merge(value, merged);
        continue;
      }
      if (own.has(key.written))
        throw refusalAt(position, phrase`The key ${quoted(key.written)} is written twice. Remove one.`);
      own.set(key.written, value);
    }
    const parts = new Map([...merged, ...own]);
    const value = Object.fromEntries([...parts].map(([key, part]) => [key, part.value]));
    return { value, parts, line, ...measure(all) };
  }

  /** Earlier mappings win. Merging copies keys, so all merges of a file share one allowance. */
  private merge(from: Measured, into: Map<string, Located>) {
    this.mergedSize += from.size;
    if (this.mergedSize > LARGEST_EXPANSION) throw tooLarge(from.line);
    for (const source of Array.isArray(from.value) ? (from.parts?.values() ?? []) : [from]) {
      if (!isMapping(source.value))
        throw refusalAt({ line: from.line }, phrase`Only mappings can be merged with "<<".`);
      for (const [key, part] of source.parts ?? []) if (!into.has(key)) into.set(key, part);
    }
  }
}

const tooLarge = (line: number) =>
  refusalAt({ line }, phrase`With its aliases written out, the file is too large. Repeat fewer anchors.`);

const measure = (parts: Measured[]) => ({
  size: parts.reduce((sum, { size }) => sum + size, SIZE_OF_A_VALUE),
  height: 1 + parts.reduce((most, { height }) => Math.max(most, height), 0),
});

const list = (items: Measured[], line: number): Measured => ({
  value: items.map(({ value }) => value),
  parts: new Map(items.map((item, index) => [String(index), item])),
  line,
  ...measure(items),
});

function scalar(parsed: unknown, source: string, line: number): Measured {
  if (source.includes('\0'))
    throw refusalAt({ line }, phrase`The text contains a NUL character. Save the file as UTF-8.`);
  const written = source.toWellFormed();
  const fitsJson = parsed === null || typeof parsed === 'boolean' || Number.isFinite(parsed);
  return {
    value: fitsJson ? (parsed as Json) : written,
    written,
    line,
    size: SIZE_OF_A_VALUE + written.length,
    height: 0,
  };
}

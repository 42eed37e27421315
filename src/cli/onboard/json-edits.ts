// Splices text in and out. jsonc-parser's own `modify` reformats the neighbours, and drops comments beside a removal.
import { isDeepStrictEqual } from 'node:util';
import { findNodeAtLocation, getNodeValue, type Node, type ParseError, parseTree, visit } from 'jsonc-parser';

export interface JsonEntry {
  path: string[];
  value: object;
  /** The path names a list, which may hold other people's items too. */
  isListItem?: boolean;
}

type IsOurs = (value: unknown) => boolean;

const endOf = (node: Node) => node.offset + node.length;
const splice = (text: string, from: number, to: number, added = '') => text.slice(0, from) + added + text.slice(to);
const plainValue = (node: Node): unknown => JSON.parse(JSON.stringify(getNodeValue(node)));

/** The same offsets as the text, with spaces where its comments and its byte order mark are. */
function withoutComments(text: string) {
  let bare = text.replace(/^\uFEFF/, ' ');
  visit(bare, {
    onComment(offset, length) {
      bare = splice(bare, offset, offset + length, ' '.repeat(length));
    },
  });
  return bare;
}

function parse(text: string) {
  const errors: ParseError[] = [];
  const root = parseTree(text.replace(/^\uFEFF/, ' '), errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error) throw new Error(`Line ${text.slice(0, error.offset).split('\n').length} is not valid JSON.`);
  if (root?.type !== 'object') throw new Error('It does not hold a JSON object.');
  return root;
}

function findEntries(text: string, { path, isListItem }: JsonEntry) {
  const node = findNodeAtLocation(parse(text), path);
  if (!node) return [];
  if (!isListItem) return [node];
  return node.type === 'array' ? (node.children ?? []) : [];
}

/** Adds each entry, or replaces an earlier version of it. Throws if that would touch anything else. */
export function addToJson(original: string, entries: JsonEntry[], isOurs: IsOurs) {
  const start = withoutComments(original).trim() === '' ? `${original.replace(/[^\n\uFEFF]$/, '$&\n')}{}\n` : original;
  const edited = entries.reduce((text, entry) => {
    const found = findEntries(text, entry).map(plainValue);
    // What a person added to our server, such as its environment, stays.
    const value = entry.isListItem ? entry.value : Object.assign({}, ...found, entry.value);
    if (found.some((present) => isDeepStrictEqual(present, value))) return text;
    if (!entry.isListItem && !found.every(isOurs)) throw new Error(`It already has another ${entry.path.join('.')}.`);
    return insertEntry(removeFromJson(text, [entry], isOurs), { ...entry, value });
  }, start);
  parse(edited);
  return edited;
}

function insertEntry(text: string, { path, value, isListItem }: JsonEntry) {
  let parent = parse(text);
  for (const [depth, key] of path.entries()) {
    if (parent.type !== 'object') throw new Error(`Its ${path.slice(0, depth).join('.')} is not an object.`);
    // Of two equal keys, clients read the last.
    if ((parent.children ?? []).filter(({ children }) => children?.[0]?.value === key).length > 1)
      throw new Error(`It has the key "${key}" twice.`);
    const child = findNodeAtLocation(parent, [key]);
    if (!child) {
      const nested = path
        .slice(depth + 1)
        .reduceRight((inner, name) => ({ [name]: inner }), isListItem ? [value] : value);
      return insertFirst(text, parent, `${JSON.stringify(key)}: `, nested);
    }
    parent = child;
  }
  if (parent.type !== 'array') throw new Error(`Its ${path.join('.')} is not a list.`);
  return insertFirst(text, parent, '', value);
}

/** Inserts at the start of an object or list, where no existing line needs a comma added. */
function insertFirst(text: string, parent: Node, prefix: string, value: object) {
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const step = /^([ \t]+)"/m.exec(text)?.[1] ?? '  ';
  const outer = /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', parent.offset) + 1))?.[0] ?? '';
  const lines = `\n${prefix}${JSON.stringify(value, null, step)}`.replaceAll('\n', newline + outer + step);
  const inside = parent.offset + 1;
  // A comment after the opening bracket stays on its line.
  const at = inside + (/^[ \t]*\/\/[^\r\n]*/.exec(text.slice(inside))?.[0].length ?? 0);
  const isOnOneLine = !text.slice(inside, endOf(parent)).includes('\n');
  const beforeBracket = isOnOneLine ? newline + outer : '';
  return splice(text, at, at, lines + (parent.children?.length ? ',' : beforeBracket));
}

/** Takes out our entries, and each container that this leaves with nothing in it, not even a comment. */
export function removeFromJson(original: string, entries: JsonEntry[], isOurs: IsOurs) {
  if (!isOurs(original.replace(/\s+/g, ' '))) return original;
  return entries.reduce((before, entry) => {
    let text = before;
    for (;;) {
      const ours = findEntries(text, entry).find((node) => isOurs(plainValue(node)));
      if (!ours) break;
      // A person may have put hooks of their own into our group.
      const hooks = findNodeAtLocation(ours, ['hooks'])?.children ?? [];
      const ourHook = hooks.length > 1 ? hooks.find((hook) => isOurs(plainValue(hook))) : undefined;
      text = cut(text, ourHook ?? ours);
    }
    for (let depth = entry.path.length; depth > 0 && text !== before; depth--) {
      const node = findNodeAtLocation(parse(text), entry.path.slice(0, depth));
      if (node && /^[[{]\s*[\]}]$/.test(text.slice(node.offset, endOf(node)))) text = cut(text, node);
    }
    return text;
  }, original);
}

function cut(text: string, value: Node) {
  const node = value.parent?.type === 'property' ? value.parent : value;
  const bare = withoutComments(text);
  const from =
    node.offset - (/(\r?\n)?[ \t]*$/.exec(text.slice(Math.max(0, node.offset - 200), node.offset))?.[0].length ?? 0);
  const rest = bare.slice(endOf(node));
  const commaAfter = /^\s*,/.test(rest) ? endOf(node) + rest.indexOf(',') : undefined;
  const head = bare.slice(0, node.offset).trimEnd();
  const withoutComma = commaAfter === undefined ? text : splice(text, commaAfter, commaAfter + 1);
  // Without its line break, a comment above would swallow what follows the entry on its line.
  const joinsComment =
    bare.slice(head.length, from) !== text.slice(head.length, from) && !/^\r?\n/.test(withoutComma.slice(endOf(node)));
  const withoutNode = splice(withoutComma, joinsComment ? node.offset : from, endOf(node));
  return commaAfter === undefined && head.endsWith(',')
    ? splice(withoutNode, head.length - 1, head.length)
    : withoutNode;
}

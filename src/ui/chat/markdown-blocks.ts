import { Lexer, type Token, type Tokens, type TokensList } from 'marked';

/** More text can still change the last block, or join it to the one before, as a further item does to a list. */
const OPEN_BLOCKS = 2;

const DEEPEST = 100;

/** Up to 30 lines, each with its line end. */
const CODE_PIECE = /(?:[^\n]*\n|[^\n]+$){1,30}/g;
const CLOSING_FENCE = /^\s*(`{3,}|~{3,})$/;

function childrenOf(token: Token): Token[] {
  if ('items' in token) return token.items;
  return 'tokens' in token ? (token.tokens ?? []) : [];
}

const fitsIn = (levels: number, tokens: Token[]): boolean =>
  levels > 0 && tokens.every((token) => fitsIn(levels - 1, childrenOf(token)));

/** Text that nests without end would overflow the stack of the lexer, or the browser's own. It is shown as it is. */
function lex(text: string) {
  const asItIs: TokensList = Object.assign([{ type: 'code', raw: text, text }], { links: {} });
  try {
    const blocks = Lexer.lex(text);
    return fitsIn(DEEPEST, blocks) ? blocks : asItIs;
  } catch {
    return asItIs;
  }
}

const textOf = (token: Token) => ('text' in token ? token.text : null);
const isList = (token: Token | undefined): token is Tokens.List => token?.type === 'list';

/** The earlier block, or the earlier items of a list, wherever the text is the same. Those are not rendered again. */
function reuse(earlier: Token | undefined, block: Token): Token {
  if (earlier?.type === block.type && earlier.raw === block.raw && textOf(earlier) === textOf(block)) return earlier;
  if (!isList(earlier) || !isList(block) || earlier.loose !== block.loose) return block;
  const items = block.items.map((item, index) => reuse(earlier.items[index], item));
  return { ...block, items };
}

/**
 * Returns a function that splits Markdown into blocks. When the text has only grown since the previous call, it parses
 * just the last blocks again.
 */
export function createBlockReader() {
  let settled = { text: '', blocks: [] as Token[] };
  let open: Token[] = [];
  return function read(text: string): Token[] {
    if (!text.startsWith(settled.text)) settled = { text: '', blocks: [] };
    const lexed = lex(text.slice(settled.text.length));
    // A link's definition counts in every block.
    if (Object.keys(lexed.links).length > 0) return settled.text ? lex(text) : lexed;

    const fresh = lexed.map((block, index) => reuse(open[index], block));
    const blocks = settled.blocks.concat(fresh);
    const starts = fresh.flatMap((_, index) => (fresh[index - 1]?.type === 'space' ? index : []));
    const last = fresh.slice(starts.at(-OPEN_BLOCKS) ?? 0);
    const lastText = last.map(({ raw }) => raw).join('');
    // The lexer normalises some line ends. The blocks' raw text then no longer matches, so nothing is settled.
    const settles = last.length < fresh.length && text.endsWith(lastText);
    if (settles) settled = { text: text.slice(0, -lastText.length), blocks: blocks.slice(0, -last.length) };
    open = settles ? last : fresh;
    return blocks;
  };
}

/** The code of a block whose fence has closed is one piece. Until then, more text changes only the last piece. */
export function codePieces({ raw, text }: Tokens.Code): string[] {
  const trimmed = raw.trimEnd();
  const lastLine = trimmed.slice(trimmed.lastIndexOf('\n') + 1);
  return CLOSING_FENCE.test(lastLine) ? [text] : (text.match(CODE_PIECE) ?? [text]);
}

import { Lexer, type Token, type TokensList } from 'marked';

/** More text can still change the last block, or join it to the one before, as a further item does to a list. */
const OPEN_BLOCKS = 2;

const DEEPEST = 100;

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

/**
 * Returns a function that splits Markdown into blocks. When the text has only grown since the previous call, it parses
 * just the last blocks again.
 */
export function createBlockReader() {
  let settled = { text: '', blocks: [] as Token[] };
  return function read(text: string): Token[] {
    if (!text.startsWith(settled.text)) settled = { text: '', blocks: [] };
    const fresh = lex(text.slice(settled.text.length));
    // A link's definition counts in every block.
    if (Object.keys(fresh.links).length > 0) return settled.text ? lex(text) : fresh;

    const blocks = [...settled.blocks, ...fresh];
    const starts = fresh.flatMap((_, index) => (fresh[index - 1]?.type === 'space' ? index : []));
    const open = fresh.slice(starts.at(-OPEN_BLOCKS) ?? 0);
    const openText = open.map(({ raw }) => raw).join('');
    // The lexer normalises some line ends. The blocks' raw text then no longer matches, so nothing is settled.
    if (open.length < fresh.length && text.endsWith(openText))
      settled = { text: text.slice(0, -openText.length), blocks: blocks.slice(0, -open.length) };
    return blocks;
  };
}

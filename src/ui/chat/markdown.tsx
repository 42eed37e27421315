import './markdown.css';
import type { MarkedToken, Token } from 'marked';
import { createElement, Fragment, memo, type ReactNode, useState } from 'react';
import { InsideLink } from './file-link';
import { codeSpan, fileLink, linkFilesIn, replyImage } from './file-references';
import { createBlockReader } from './markdown-blocks';
import { CodeBlock } from './markdown-code';

const BLOCKS_IN_A_GROUP = 32;

const decodeEntities = (text: string) =>
  text.replace(
    /&#?\w+;/g,
    (entity) => new DOMParser().parseFromString(`<p>${entity}`, 'text/html').body.textContent ?? entity,
  );

/** Children as arguments, because they have an order but no keys. */
const element = (tag: string | typeof Fragment, children: ReactNode[], props?: object) =>
  createElement(tag, props, ...children);

const inside = (tag: string | typeof Fragment, tokens: Token[] = []) => element(tag, tokens.map(render));

const isOnWeb = (address: string) => /^(https?|mailto):/i.test(address);

const link = (address: string, text: ReactNode) =>
  isOnWeb(address) ? (
    <a href={address} target="_blank" rel="noreferrer">
      <InsideLink value>{text}</InsideLink>
    </a>
  ) : (
    fileLink(address, text)
  );

/** Tokens become React elements and never HTML, so whatever the text holds, it stays text. */
function render(generic: Token): ReactNode {
  const token = generic as MarkedToken;
  switch (token.type) {
    case 'space':
    case 'def':
      return null;
    case 'text':
      return token.tokens ? inside(Fragment, token.tokens) : linkFilesIn(decodeEntities(token.text));
    case 'paragraph':
      return inside('p', token.tokens);
    case 'heading':
      return inside(`h${token.depth}`, token.tokens);
    case 'blockquote':
    case 'strong':
    case 'em':
    case 'del':
      return inside(token.type, token.tokens);
    case 'hr':
    case 'br':
      return createElement(token.type);
    case 'codespan':
      return codeSpan(token.text);
    case 'code':
      return <CodeBlock token={token} />;
    case 'link':
      return link(token.href, inside(Fragment, token.tokens));
    case 'image':
      // Loading one from the web would tell its host whatever the agent put in the address.
      return isOnWeb(token.href) ? link(token.href, token.text || token.href) : replyImage(token.href, token.text);
    case 'list':
      return element(token.ordered ? 'ol' : 'ul', token.items.map(block), { start: token.start || undefined });
    case 'list_item':
      return element('li', [token.task && (token.checked ? '☑ ' : '☐ '), ...token.tokens.map(render)]);
    case 'table': {
      const rows = [token.header, ...token.rows].map((cells) =>
        element(
          'tr',
          cells.map((cell) => inside(cell.header ? 'th' : 'td', cell.tokens)),
        ),
      );
      return <table>{element('tbody', rows)}</table>;
    }
    default:
      return token.text;
  }
}

/** While a reply streams, only its last blocks are rendered again. */
const Block = memo(({ token }: { token: Token }) => render(token));

const block = (token: Token) => (token.type === 'space' ? null : <Block token={token} />);

/** So that neither React nor the browser need look at each block of a long reply. */
const Group = memo(
  ({ tokens }: { tokens: Token[] }) => element('div', tokens.map(block), { className: '-mx-1 px-1 contain-content' }),
  ({ tokens: before }, { tokens: after }) =>
    before.length === after.length && before.every((token, index) => token === after[index]),
);

export default memo(function Markdown({ text }: { text: string }) {
  const [read] = useState(createBlockReader);
  const blocks = read(text);
  const groups = Array.from({ length: Math.ceil(blocks.length / BLOCKS_IN_A_GROUP) }, (_, index) =>
    createElement(Group, { tokens: blocks.slice(index * BLOCKS_IN_A_GROUP, (index + 1) * BLOCKS_IN_A_GROUP) }),
  );
  return element('div', groups, { className: 'markdown' });
});

import { findPhrases, phrasesOf } from '@/domain/search-match';

const BLOCKS = 'p, li, td, th, pre, h1, h2, h3, h4, h5, h6, div, button';

/** Where an element shows a query's phrases, in order. A match may run across bold text or highlighted code. */
export function matchRangesIn(element: Element, query: string) {
  const pieces: { node: Node; start: number }[] = [];
  let text = '';
  let block: Element | null | undefined;
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const ownBlock = node.parentElement?.closest(BLOCKS);
    if (ownBlock !== block || node.previousSibling?.nodeName === 'BR') text += '\n';
    block = ownBlock;
    pieces.push({ node, start: text.length });
    text += node.textContent;
  }
  return findPhrases(text, phrasesOf(query))
    .flat()
    .sort((a, b) => a.start - b.start)
    .map(({ start, end }) => {
      const range = new Range();
      const first = pieces.findLast((piece) => piece.start <= start);
      const last = pieces.findLast((piece) => piece.start < end);
      if (first) range.setStart(first.node, start - first.start);
      if (last) range.setEnd(last.node, end - last.start);
      return range;
    });
}

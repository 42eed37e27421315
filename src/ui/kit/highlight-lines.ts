import { languageOf } from './code';
import { lowlight } from './highlighted';

export interface Token {
  text: string;
  className?: string;
}

type Node = ReturnType<typeof lowlight.highlight>['children'][number];

/** A file's text as coloured pieces, line by line. Null for a language that the highlighter does not know. */
export function highlightLines(path: string, code: string) {
  const language = languageOf(path);
  if (!lowlight.registered(language)) return null;
  const lines: Token[][] = [[]];
  function walk(node: Node, inherited: string | undefined) {
    if (node.type === 'element') {
      const className = [node.properties.className].flat().join(' ');
      for (const child of node.children) walk(child, className);
    }
    if (node.type !== 'text') return;
    for (const [index, text] of node.value.split('\n').entries()) {
      if (index > 0) lines.push([]);
      if (text) lines.at(-1)?.push({ text, className: inherited });
    }
  }
  for (const node of lowlight.highlight(language, code).children) walk(node, undefined);
  return lines;
}

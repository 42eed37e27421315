import type { Tokens } from 'marked';
import { createElement } from 'react';
import { Code, isWorthColouring } from '../kit/code';
import { codePieces } from './markdown-blocks';

/** A block that is still being written is shown in pieces, so that only the last is coloured and laid out again. */
export function CodeBlock({ token }: { token: Tokens.Code }) {
  const language = isWorthColouring(token.text) ? token.lang?.split(/\s/)[0] : undefined;
  return createElement('pre', null, ...codePieces(token).map((code) => createElement(Code, { language, code })));
}

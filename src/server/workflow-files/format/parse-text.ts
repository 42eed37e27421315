import { Composer, isScalar, Lexer, LineCounter, Parser } from 'yaml';
import { limits } from '@/domain/limits';
import { phrase } from '@/domain/phrase';
import { refuseOversized } from '@/domain/workflow-file';
import { quoted, refusalAt } from './file-position';
import type { Located } from './located';
import { DEEPEST, Locator, tooDeep } from './locator';

/** YAML, and so JSON too. */
export function parseText(given: string): Located {
  refuseOversized(Buffer.byteLength(given));
  // YAML counts a lone CR as a line break, and the library does not.
  const text = given.replace(/\r\n?/g, '\n');
  const lines = new LineCounter();
  const lineAt = (offset: number) => lines.linePos(offset).line;
  // The library's own search for repeated keys takes quadratic time.
  const documents = [...new Composer({ uniqueKeys: false, schema: 'core' }).compose(boundedTokens(text, lines), true)];
  const [error] = documents.flatMap(({ errors }) => errors);
  if (error) {
    const line = lineAt(error.pos[0]);
    const excerpt = text.slice(lines.lineStarts[line - 1], lines.lineStarts[line]).trim();
    const shown = excerpt && ` The line reads ${quoted(excerpt.replaceAll('\u00A0', '<no-break space>'))}.`;
    throw refusalAt({ line }, phrase`This is not valid YAML or JSON. ${error.message}.${shown}`);
  }

  const [root, another] = documents.flatMap(({ contents }) =>
    !contents || (isScalar(contents) && contents.value === null) ? [] : contents,
  );
  if (!root) throw refusalAt({}, phrase`The file is empty.`);
  if (another) {
    throw refusalAt(
      { line: lineAt(another.range[0]) },
      phrase`A second document begins. List all workflows in the first.`,
    );
  }
  return new Locator(lineAt).locate(root);
}

function tooManyTokens(line: number) {
  const limit = limits.workflowFileTokens.toLocaleString('en');
  return refusalAt(
    { line },
    phrase`The file has more than the limit of ${limit} tokens (keys, values and punctuation). Split it into several files.`,
  );
}

/** Stops at the first token or level too many. Parsing blocks the server, for a time that grows with their number. */
function* boundedTokens(text: string, lines: LineCounter) {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  let tokens = 0;
  for (const lexeme of new Lexer().lex(text)) {
    if (++tokens > limits.workflowFileTokens) throw tooManyTokens(lines.lineStarts.length);
    yield* parser.next(lexeme);
    if (parser.stack.length > 2 * DEEPEST) throw tooDeep(lines.lineStarts.length);
  }
  yield* parser.end();
}

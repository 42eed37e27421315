import { memo, type ReactNode } from 'react';
import type { Span } from '@/domain/changed-words';
import type { DiffRow } from '@/domain/diff';
import type { Token } from '../kit/highlight-lines';

interface LineTextProps {
  row: DiffRow;
  tokens: Token[] | undefined;
  changed: Span[] | undefined;
}

/** A line's text in its syntax colours, with the changed words marked. */
export const LineText = memo(function LineText({ row, tokens, changed = [] }: LineTextProps) {
  const pieces: ReactNode[] = [];

  function addColoured(from: number, to: number) {
    let start = 0;
    for (const { text, className } of tokens ?? [{ text: row.text }]) {
      const part = text.slice(Math.max(0, from - start), Math.max(0, to - start));
      if (part)
        pieces.push(
          className ? (
            <span key={pieces.length} className={className}>
              {part}
            </span>
          ) : (
            part
          ),
        );
      start += text.length;
    }
  }

  let position = 0;
  for (const [start, end] of changed) {
    addColoured(position, start);
    pieces.push(
      <mark key={pieces.length} className={`rounded-xs text-ink ${row.kind === 'added' ? 'bg-good/25' : 'bg-bad/25'}`}>
        {/* Otherwise a line whose ending alone has changed would show no difference. */}
        {row.text.slice(start, end).replaceAll('\r', '␍')}
      </mark>,
    );
    position = end;
  }
  addColoured(position, row.text.length);
  return pieces;
});

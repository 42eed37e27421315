import { useEffect, useMemo } from 'react';
import { create } from 'zustand';
import type { DiffRow } from '@/domain/diff';
import { rowKey } from '@/domain/diff';
import { isWorthColouring } from '../kit/code';
import type { highlightLines, Token } from '../kit/highlight-lines';

/** Higher than the limit for a whole file, since the rows on screen are worth a longer wait. */
const LONGEST_SHOWN_CHARACTERS = 200_000;

const useHighlighter = create<{ highlightLines?: typeof highlightLines }>(() => ({}));

function loadHighlighter() {
  import('../kit/highlight-lines').then(
    ({ highlightLines }) => useHighlighter.setState({ highlightLines }),
    // The text stays plain, and the next diff asks again.
    () => {},
  );
}

const textOf = (rows: DiffRow[]) => rows.map(({ text }) => text).join('\n');

/**
 * Each row's colours by `rowKey`, once the highlighter has loaded. They come from the whole file where that is known and
 * short, since a hunk may begin inside a comment or a string.
 */
export function useSyntax(path: string, shownRows: DiffRow[], allRows: DiffRow[] | null) {
  const highlight = useHighlighter((loaded) => loaded.highlightLines);
  useEffect(loadHighlighter, []);
  const rows = useMemo(
    () => (allRows && isWorthColouring(textOf(allRows)) ? allRows : shownRows),
    [allRows, shownRows],
  );
  return useMemo(() => {
    const tokens = new Map<string, Token[] | undefined>();
    if (!highlight || textOf(rows).length > LONGEST_SHOWN_CHARACTERS) return tokens;
    for (const otherSide of ['added', 'removed']) {
      const side = rows.filter(({ kind }) => kind !== otherSide);
      const lines = highlight(path, textOf(side));
      for (const [index, row] of side.entries()) tokens.set(rowKey(row), lines?.[index]);
    }
    return tokens;
  }, [highlight, path, rows]);
}

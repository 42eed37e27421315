import clsx from 'clsx';
import { CircleOff } from 'lucide-react';
import { Fragment, type ReactNode, useMemo } from 'react';
import { useTranslations } from 'use-intl';
import { changedWords, type Span } from '@/domain/changed-words';
import { type DiffRow, type DiffSide, pairRows, rowKey } from '@/domain/diff';
import { type DiffSection, rowsOf, unbrokenRuns } from '@/domain/diff-layout';
import { LineText } from './line-text';
import type { LineComments } from './use-line-comments';
import { useLinePicker } from './use-line-picker';
import { useSyntax } from './use-syntax';

const washes = { context: '', added: 'bg-good-wash', removed: 'bg-bad-wash' };
const signs = { context: '', added: '+', removed: '−' };
const gutter = 'w-px select-none whitespace-nowrap text-right align-top text-muted';

interface DiffTableProps extends Partial<Pick<LineComments, 'beneath' | 'onPick' | 'isMarked'>> {
  path: string;
  sections: DiffSection[];
  /** Every row of the file, if its text is known. */
  allRows?: DiffRow[] | null;
  split?: boolean;
  /** What stands in a section's gap. */
  bar(section: DiffSection, index: number): ReactNode;
}

function findChangedWords(rows: DiffRow[]) {
  const byRow = new Map<DiffRow, Span[] | undefined>();
  for (const { left, right } of pairRows(rows)) {
    if (!left || !right || left === right) continue;
    const spans = changedWords(left.text, right.text);
    byRow.set(left, spans?.before).set(right, spans?.after);
  }
  return byRow;
}

const Wide = ({ children }: { children: ReactNode }) =>
  children && (
    <tr className="font-sans">
      <td colSpan={6}>{children}</td>
    </tr>
  );

/** Long lines wrap, so that nothing scrolls sideways. With `onPick`, a touch screen gets lines tall enough to tap. */
export function DiffTable({
  path,
  sections,
  allRows = null,
  split = false,
  bar,
  beneath,
  onPick,
  isMarked,
}: DiffTableProps) {
  const t = useTranslations('diff');
  const shownRows = useMemo(() => rowsOf(sections), [sections]);
  const runs = useMemo(() => unbrokenRuns(sections), [sections]);
  const words = useMemo(() => findChangedWords(shownRows), [shownRows]);
  const syntax = useSyntax(path, shownRows, allRows);
  const picker = useLinePicker(runs, { onPick, isMarked });
  const dragged = new Set(picker.dragged);

  function cells(row: DiffRow | undefined, column?: DiffSide) {
    if (!row)
      return (
        <>
          <td className="bg-wash" />
          <td className="bg-wash" />
          <td className="w-1/2 bg-wash" />
        </>
      );
    const place = { row, column };
    const handle = onPick && picker.handle(place);
    const wash = dragged.has(row) || isMarked?.(row) ? 'bg-accent-wash' : washes[row.kind];
    const line = (column === 'old' ? row.oldLine : row.newLine) ?? row.oldLine ?? 0;
    const number = (content: ReactNode, className?: string) => (
      <td
        {...handle}
        onPointerEnter={() => picker.enter(place)}
        className={clsx(gutter, 'pl-2', wash, onPick && 'cursor-pointer', className)}
      >
        {content}
      </td>
    );
    return (
      <>
        {/* A phone has room for one column of numbers. */}
        {!column && number(row.oldLine, 'max-md:hidden')}
        {number(!column && row.kind === 'removed' ? <span className="md:hidden">{line}</span> : line)}
        <td className={clsx(gutter, 'pr-1 pl-1.5', wash)}>
          <span className="block w-2">{signs[row.kind]}</span>
        </td>
        <td
          onPointerEnter={() => picker.enter(place)}
          className={clsx(
            'group/line wrap-anywhere relative whitespace-pre-wrap pr-2 align-top',
            wash,
            column && 'w-1/2',
          )}
        >
          <LineText row={row} tokens={syntax.get(rowKey(row))} changed={words.get(row)} />
          {row.lacksNewline && (
            <CircleOff role="img" aria-label={t('noNewline')} className="ml-1 inline size-3 text-muted">
              <title>{t('noNewline')}</title>
            </CircleOff>
          )}
          {handle && (
            <button
              type="button"
              data-pick
              tabIndex={row === shownRows[0] ? 0 : -1}
              aria-label={t('pickLine', { line })}
              {...handle}
              className="absolute top-0 -left-5 size-5 scroll-mt-24 select-none rounded bg-accent-fill text-white opacity-0 before:content-['+'] focus-visible:opacity-100 pointer-fine:group-hover/line:opacity-100 pointer-coarse:left-0 pointer-coarse:size-full pointer-coarse:min-h-11"
            />
          )}
        </td>
      </>
    );
  }

  function lines(rows: DiffRow[]) {
    const shown = split ? pairRows(rows).map(({ left, right }) => [left, right]) : rows.map((row) => [row]);
    return shown.map((sides) => {
      const present = [...new Set(sides)].filter((row) => row !== undefined);
      return (
        <Fragment key={present.map(rowKey).join()}>
          <tr
            className={clsx(
              onPick && 'pointer-coarse:h-11 pointer-coarse:border-t pointer-coarse:*:py-3',
              split && '*:nth-3:border-r',
            )}
          >
            {cells(sides[0], split ? 'old' : undefined)}
            {split && cells(sides[1], 'new')}
          </tr>
          <Wide>{beneath?.(present)}</Wide>
        </Fragment>
      );
    });
  }

  return (
    <table className="w-full font-mono text-xs/5 [tab-size:4]">
      {sections.map((section, index) => (
        <tbody
          // biome-ignore lint/suspicious/noArrayIndexKey: a hunk's line numbers change whenever the agent writes above it
          key={index}
          data-hunk={section.hunk ? '' : undefined}
          className="scroll-mt-[calc(var(--pinned,0px)+2.25rem)]"
        >
          {lines(section.leading)}
          <Wide>{bar(section, index)}</Wide>
          {lines(section.rows)}
        </tbody>
      ))}
    </table>
  );
}

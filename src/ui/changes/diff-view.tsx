import clsx from 'clsx';
import { Fragment, type ReactNode } from 'react';
import { useTranslations } from 'use-intl';
import { type DiffRow, type DiffSide, type FileDiff, numberLines, pairRows } from '@/domain/diff';

const washes = { context: '', added: 'bg-good-wash', removed: 'bg-bad-wash' };
const marks = { context: ' ', added: '+', removed: '−' };
const gutter = 'w-px select-none whitespace-nowrap pl-2 text-right align-top text-muted';

export const rowKey = ({ oldLine, newLine }: DiffRow) => `${oldLine} ${newLine}`;

interface DiffViewProps {
  diff: FileDiff;
  split?: boolean;
  /**
   * With this, a line can be picked: by a button beside it, or on a touch screen by a tap on the line, drawn taller.
   */
  onPick?(rows: DiffRow[], side: DiffSide): void;
  isMarked?(row: DiffRow): boolean;
  beneath?(rows: DiffRow[]): ReactNode;
}

/** Long lines wrap, so that nothing scrolls sideways. */
export function DiffView({ diff, split = false, onPick, isMarked, beneath }: DiffViewProps) {
  const wide = (content: ReactNode, className?: string) => (
    <tr className={className}>
      <td colSpan={6}>{content}</td>
    </tr>
  );
  return (
    <table className="w-full font-mono text-xs/5">
      <tbody>
        {diff.hunks.map((hunk, index) => {
          const rows = numberLines(hunk);
          const lines = split ? pairRows(rows).map(({ left, right }) => [left, right]) : rows.map((row) => [row]);
          return (
            <Fragment key={`${hunk.oldStart} ${hunk.newStart}`}>
              {index > 0 && wide('⋯', 'select-none bg-wash indent-3 text-muted')}
              {lines.map((sides) => {
                const present = [...new Set(sides)].filter((row) => row !== undefined);
                const extra = beneath?.(present);
                return (
                  <Fragment key={present.map(rowKey).join()}>
                    <tr
                      className={clsx(
                        isMarked && present.some(isMarked) && '*:bg-accent-wash',
                        onPick && 'pointer-coarse:h-11 pointer-coarse:border-t pointer-coarse:*:py-3',
                      )}
                    >
                      {split && <Side row={sides[0]} line={sides[0]?.oldLine} half onPick={onPick} />}
                      {!split && (
                        <td className={clsx(gutter, sides[0] && washes[sides[0].kind])}>{sides[0]?.oldLine}</td>
                      )}
                      <Side row={sides.at(-1)} line={sides.at(-1)?.newLine} half={split} onPick={onPick} />
                    </tr>
                    {extra && wide(extra, 'font-sans')}
                  </Fragment>
                );
              })}
            </Fragment>
          );
        })}
      </tbody>
    </table>
  );
}

function Side({
  row,
  line,
  half,
  onPick,
}: { row?: DiffRow; line?: number | null; half: boolean } & Pick<DiffViewProps, 'onPick'>) {
  const t = useTranslations('review');
  const wash = row ? washes[row.kind] : 'bg-wash';
  return (
    <>
      <td className={clsx(gutter, wash)}>{line}</td>
      <td className={clsx(gutter, wash, 'pr-1')}>{row && marks[row.kind]}</td>
      <td
        className={clsx('group/line wrap-anywhere relative whitespace-pre-wrap pr-2 align-top', wash, half && 'w-1/2')}
      >
        {row?.text}
        {row && onPick && (
          <button
            type="button"
            aria-label={t('comment', { line: row.newLine ?? row.oldLine ?? 0 })}
            onClick={() => onPick([row], row.kind === 'removed' ? 'old' : 'new')}
            className="absolute top-0 -left-5 size-5 select-none rounded bg-accent-fill text-white opacity-0 before:content-['+'] focus-visible:opacity-100 pointer-fine:group-hover/line:opacity-100 pointer-coarse:left-0 pointer-coarse:size-full pointer-coarse:min-h-11"
          />
        )}
      </td>
    </>
  );
}

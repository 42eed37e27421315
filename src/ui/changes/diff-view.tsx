import clsx from 'clsx';
import { Fragment } from 'react';
import { type FileDiff, numberLines } from '@/domain/diff';

const rowLooks = {
  context: { mark: ' ', className: '' },
  added: { mark: '+', className: 'bg-good-wash' },
  removed: { mark: '−', className: 'bg-bad-wash' },
};

/** A unified diff. Long lines wrap, so that nothing scrolls sideways. */
export function DiffView({ diff }: { diff: FileDiff }) {
  const numberClass = 'w-px select-none whitespace-nowrap pl-2 text-right align-top text-muted';
  return (
    <table className="w-full font-mono text-xs/5">
      <tbody>
        {diff.hunks.map((hunk, index) => (
          <Fragment key={`${hunk.oldStart} ${hunk.newStart}`}>
            {index > 0 && (
              <tr className="bg-wash text-muted">
                <td colSpan={4} className="select-none pl-3">
                  ⋯
                </td>
              </tr>
            )}
            {numberLines(hunk).map(({ kind, text, oldLine, newLine }) => (
              <tr key={`${oldLine} ${newLine}`} className={rowLooks[kind].className}>
                <td className={numberClass}>{oldLine}</td>
                <td className={numberClass}>{newLine}</td>
                <td className={clsx(numberClass, 'pr-1')}>{rowLooks[kind].mark}</td>
                <td className="wrap-anywhere whitespace-pre-wrap pr-2">{text}</td>
              </tr>
            ))}
          </Fragment>
        ))}
      </tbody>
    </table>
  );
}

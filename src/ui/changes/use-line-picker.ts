import { type KeyboardEvent, type MouseEvent, type PointerEvent, useRef, useState } from 'react';
import type { DiffRow, DiffSide } from '@/domain/diff';
import { rowKey } from '@/domain/diff';
import { useIsTouch } from '../kit/use-media';
import type { LineComments } from './use-line-comments';

/** `column` is set side by side, where a range keeps to one side. */
interface Place {
  row: DiffRow;
  column?: DiffSide;
}

const ARROW_STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

/** The rows from one place to another, or just the second if hidden lines or the other column lie between them. */
function rowsBetween(runs: DiffRow[][], from: Place, to: Place) {
  if (from.column !== to.column) return [to.row];
  const otherSide = { old: 'added', new: 'removed', both: '' }[to.column ?? 'both'];
  const rows = runs.find((run) => run.includes(to.row))?.filter(({ kind }) => kind !== otherSide) ?? [];
  const ends = [rows.findIndex((row) => rowKey(row) === rowKey(from.row)), rows.indexOf(to.row)];
  return ends.includes(-1) ? [to.row] : rows.slice(Math.min(...ends), Math.max(...ends) + 1);
}

/** Only one line of a diff is a tab stop, and the arrow keys reach the others. */
function moveFocus(event: KeyboardEvent<HTMLElement>) {
  const step = ARROW_STEPS[event.key];
  if (!step) return;
  const buttons = [...(event.currentTarget.closest('table')?.querySelectorAll<HTMLElement>('[data-pick]') ?? [])];
  buttons[buttons.indexOf(event.currentTarget) + step]?.focus();
  event.preventDefault();
}

/** Turns clicks, shift-clicks, drags and second taps on a diff's lines into picks. */
export function useLinePicker(runs: DiffRow[][], { onPick, isMarked }: Pick<LineComments, 'onPick' | 'isMarked'>) {
  const isTouch = useIsTouch();
  const anchor = useRef<(Place & { isRange: boolean }) | null>(null);
  const drag = useRef<{ from: Place; to: Place } | null>(null);
  const [dragged, setDragged] = useState<DiffRow[]>([]);

  function pick(from: Place, to: Place) {
    const rows = rowsBetween(runs, from, to);
    anchor.current = rows.length > 1 ? { ...from, isRange: true } : { ...to, isRange: false };
    onPick?.(rows, to.column ?? (rows.at(-1)?.kind === 'removed' ? 'old' : 'new'));
  }

  function startDrag(event: PointerEvent, from: Place) {
    if (event.pointerType !== 'mouse' || event.button !== 0) return;
    drag.current = { from, to: from };
    function finish() {
      const ended = drag.current;
      drag.current = null;
      setDragged([]);
      // One that never left its line is a click.
      if (ended && ended.to.row !== ended.from.row) pick(ended.from, ended.to);
    }
    addEventListener('pointerup', finish, { once: true });
  }

  return {
    dragged,
    /** For whatever starts a pick: a line's number, and its button. */
    handle: (place: Place) => ({
      onPointerDown: (event: PointerEvent) => startDrag(event, place),
      // Dragging and shift-clicking would otherwise select text.
      onMouseDown: (event: MouseEvent) => event.preventDefault(),
      onClick(event: MouseEvent) {
        const first = anchor.current;
        const isSecondTap = isTouch && first && !first.isRange && isMarked?.(first.row);
        pick(first && (event.shiftKey || isSecondTap) ? first : place, place);
      },
      onKeyDown: moveFocus,
    }),
    enter(place: Place) {
      if (!drag.current || drag.current.from.column !== place.column) return;
      drag.current.to = place;
      setDragged(rowsBetween(runs, drag.current.from, place));
    },
  };
}

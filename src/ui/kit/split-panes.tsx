import { type KeyboardEvent, type PointerEvent, type ReactNode, useId, useRef, useState } from 'react';

const KEY_STEP = 5;

interface SplitPanesProps {
  /** Where this browser keeps the first pane's share. */
  storageKey: string;
  label: string;
  /** The first pane's share of the width, in percent. */
  shares: { least: number; usual: number; most: number };
  first: ReactNode;
  second: ReactNode;
}

/** Two panes side by side. The line between them moves by pointer and by key, and a double click puts it back. */
export function SplitPanes({ storageKey, label, shares: { least, usual, most }, first, second }: SplitPanesProps) {
  const firstId = useId();
  const frame = useRef<HTMLDivElement>(null);
  const bounded = (wanted: number) => Math.min(most, Math.max(least, wanted));
  const [share, setShare] = useState(() => bounded(Number(localStorage.getItem(storageKey)) || usual));

  function resize(wanted: number) {
    setShare(bounded(wanted));
    localStorage.setItem(storageKey, String(bounded(wanted)));
  }

  function onPointerMove({ currentTarget, pointerId, clientX }: PointerEvent) {
    if (!frame.current || !currentTarget.hasPointerCapture(pointerId)) return;
    const { left, width } = frame.current.getBoundingClientRect();
    resize(((clientX - left) / width) * 100);
  }

  function onKeyDown(event: KeyboardEvent) {
    const wanted = { ArrowLeft: share - KEY_STEP, ArrowRight: share + KEY_STEP, Home: least, End: most }[event.key];
    if (wanted === undefined) return;
    event.preventDefault();
    resize(wanted);
  }

  return (
    <div ref={frame} className="flex min-h-0 flex-1">
      <div id={firstId} style={{ width: `${share}%` }} className="flex shrink-0 flex-col overflow-hidden">
        {first}
      </div>
      {/* biome-ignore lint/a11y/useSemanticElements: an hr cannot have the wider area that takes the pointer */}
      <div
        role="separator"
        tabIndex={0}
        aria-label={label}
        aria-orientation="vertical"
        aria-controls={firstId}
        aria-valuemin={least}
        aria-valuemax={most}
        aria-valuenow={Math.round(share)}
        onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
        onPointerMove={onPointerMove}
        onKeyDown={onKeyDown}
        onDoubleClick={() => resize(usual)}
        className="relative z-10 w-px shrink-0 cursor-col-resize touch-none select-none bg-line transition-colors after:absolute after:-inset-x-1 pointer-coarse:after:-inset-x-3 after:inset-y-0 hover:bg-accent active:bg-accent"
      />
      <div className="flex min-w-0 flex-1 flex-col overflow-hidden">{second}</div>
    </div>
  );
}

import { type ReactNode, useLayoutEffect, useRef } from 'react';
import { Unfolded } from '../kit/unfolded';
import { matchRangesIn } from './match-ranges';
import './search-match.css';

const HIGHLIGHT = 'search-match';
/** The share of the chat's height that lies above the match. */
const PLACE_ON_SCREEN = 0.35;
const GESTURES = ['wheel', 'touchmove', 'pointerdown', 'keydown'];

interface FoundMessageProps {
  query: string;
  /** While this holds, the first match stays in view, however the rows around it change their size. */
  isHeld: boolean;
  onReaderMoved(): void;
  children: ReactNode;
}

/** The message that a search led to: framed, unfolded, and with the query's words marked. */
export function FoundMessage({ query, isHeld, onReaderMoved, children }: FoundMessageProps) {
  const frame = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    const message = frame.current;
    const scroller = message?.closest('[data-transcript]');
    if (!message || !scroller?.firstElementChild) return;
    let ranges: Range[] = [];

    const keepInView = () => {
      if (!isHeld) return;
      const shown = ranges.find((range) => range.getClientRects().length > 0) ?? message;
      const offset = shown.getBoundingClientRect().top - scroller.getBoundingClientRect().top;
      scroller.scrollTop += offset - scroller.clientHeight * PLACE_ON_SCREEN;
    };
    // Ranges leave React's elements as they are. An older browser shows the frame alone.
    const mark = () => {
      ranges = matchRangesIn(message, query);
      CSS.highlights?.set(HIGHLIGHT, new Highlight(...ranges));
      keepInView();
    };
    mark();

    // Markdown and code colours arrive later than the text.
    const changes = new MutationObserver(mark);
    changes.observe(message, { childList: true, characterData: true, subtree: true });
    const resizes = new ResizeObserver(keepInView);
    resizes.observe(scroller);
    resizes.observe(scroller.firstElementChild);
    const listeners = new AbortController();
    for (const gesture of GESTURES)
      scroller.addEventListener(gesture, onReaderMoved, { passive: true, signal: listeners.signal });
    return () => {
      changes.disconnect();
      resizes.disconnect();
      listeners.abort();
      CSS.highlights?.delete(HIGHLIGHT);
    };
  }, [query, isHeld, onReaderMoved]);

  return (
    <div ref={frame} aria-current="location" className="-mx-2 rounded-lg px-2 ring-1 ring-accent/60 ring-inset">
      <Unfolded value={true}>{children}</Unfolded>
    </div>
  );
}

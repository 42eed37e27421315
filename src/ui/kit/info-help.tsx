import { Info } from 'lucide-react';
import { type PointerEvent, useEffect, useId, useRef, useState } from 'react';

/**
 * Opens by hover, focus or tap, above its nearest positioned ancestor. Keep it outside any `<label>`, where a tap would
 * also press the label's control.
 */
export function InfoHelp({ label, children }: { label: string; children: string }) {
  const id = useId();
  const root = useRef<HTMLSpanElement>(null);
  const [isOpen, setIsOpen] = useState(false);

  useEffect(() => {
    if (!isOpen) return;
    const listening = new AbortController();
    // Safari does not focus a tapped button, so no blur would come.
    const closeOutside = ({ target }: Event) => {
      if (!root.current?.contains(target as Node)) setIsOpen(false);
    };
    const closeOnEscape = ({ key }: KeyboardEvent) => {
      if (key === 'Escape') setIsOpen(false);
    };
    addEventListener('pointerdown', closeOutside, listening);
    addEventListener('keydown', closeOnEscape, listening);
    return () => listening.abort();
  }, [isOpen]);

  function followMouse({ pointerType, type, currentTarget }: PointerEvent) {
    if (pointerType !== 'mouse') return;
    setIsOpen(type === 'pointerenter' || currentTarget.querySelector(':focus-visible') !== null);
  }

  return (
    <span ref={root} onPointerEnter={followMouse} onPointerLeave={followMouse} className="flex shrink-0">
      <button
        type="button"
        aria-label={label}
        aria-describedby={id}
        onFocus={() => setIsOpen(true)}
        onBlur={() => setIsOpen(false)}
        onClick={() => setIsOpen(true)}
        className="target grid h-lh w-6 place-items-center rounded-md text-muted hover:text-ink"
      >
        <Info />
      </button>
      <span id={id} role="tooltip" hidden={!isOpen} className="absolute bottom-full left-0 z-10 max-w-sm pb-1.5">
        <span className="block animate-appear rounded-lg border border-edge bg-raised px-3 py-2 shadow-float">
          {children}
        </span>
      </span>
    </span>
  );
}

import clsx from 'clsx';

interface LogViewProps {
  label: string;
  text: string;
  /** It takes all the height that its column has left. */
  isTall?: boolean;
}

/** A program's output. A reversed column stays scrolled to its end as it grows. */
export function LogView({ label, text, isTall }: LogViewProps) {
  if (!text) return null;
  return (
    <section
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and holds nothing else that takes the focus
      tabIndex={0}
      className={clsx(
        'flex flex-col-reverse overflow-y-auto rounded-lg border bg-canvas px-3 py-2',
        !isTall && 'max-h-48',
      )}
    >
      <pre className="wrap-anywhere whitespace-pre-wrap text-xs/5">{text.trimEnd()}</pre>
    </section>
  );
}

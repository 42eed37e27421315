/** A program's output. A reversed column stays scrolled to its end as it grows. */
export function LogView({ label, text }: { label: string; text: string }) {
  if (!text) return null;
  return (
    <section
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and holds nothing else that takes the focus
      tabIndex={0}
      className="flex max-h-48 flex-col-reverse overflow-y-auto rounded-lg border bg-canvas px-3 py-2"
    >
      <pre className="wrap-anywhere whitespace-pre-wrap text-xs/5">{text.trimEnd()}</pre>
    </section>
  );
}

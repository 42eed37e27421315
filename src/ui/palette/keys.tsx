export const isApple = () => /Mac|iPhone|iPad/.test(navigator.userAgent);

export const paletteChord = () => (isApple() ? '⌘K' : 'Ctrl K');

export function Key({ name }: { name: string | undefined }) {
  return (
    <kbd className="inline-grid h-5 min-w-5 place-items-center rounded border bg-canvas px-1 font-medium font-sans text-[11px] text-muted">
      {name?.length === 1 ? name.toUpperCase() : name}
    </kbd>
  );
}

/** Tailwind's hues at shade 500, which shows on both themes. Our stylesheet has none of its palette. */
const hues = new Map(
  Object.entries({
    slate: '#64748b',
    gray: '#6b7280',
    zinc: '#71717a',
    neutral: '#737373',
    stone: '#78716c',
    red: '#ef4444',
    orange: '#f97316',
    amber: '#f59e0b',
    yellow: '#eab308',
    lime: '#84cc16',
    green: '#22c55e',
    emerald: '#10b981',
    teal: '#14b8a6',
    cyan: '#06b6d4',
    sky: '#0ea5e9',
    blue: '#3b82f6',
    indigo: '#6366f1',
    violet: '#8b5cf6',
    purple: '#a855f7',
    fuchsia: '#d946ef',
    pink: '#ec4899',
    rose: '#f43f5e',
  }),
);

/** The CSS colour of a step's `color`: a class such as `bg-blue-500`, in any shade, or a hex colour. */
export function stepColour(color: string): string | undefined {
  const written = color.trim();
  if (/^#([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$/i.test(written)) return written;
  return hues.get(/^bg-([a-z]+)-\d{2,3}$/.exec(written)?.[1] ?? '');
}

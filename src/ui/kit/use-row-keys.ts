import { useEffect } from 'react';

const distances: Record<string, number> = { j: 1, k: -1 };

const KEEPS_KEYS = 'input, textarea, select, [role=dialog], [role=menu]';

function moveFocus(event: KeyboardEvent) {
  const { key, target, ctrlKey, metaKey, altKey } = event;
  const distance = distances[key];
  if (!distance || ctrlKey || metaKey || altKey || event.defaultPrevented) return;
  if (!(target instanceof Element) || target.closest(KEEPS_KEYS)) return;
  const rows = [...document.querySelectorAll('main article')];
  const current = rows.findIndex((row) => row.contains(target));
  const next = rows[current < 0 ? 0 : current + distance];
  next?.querySelector('a')?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: 'nearest' });
}

/** J and K move the focus to the title of the screen's next and previous row. */
export function useRowKeys() {
  useEffect(() => {
    addEventListener('keydown', moveFocus);
    return () => removeEventListener('keydown', moveFocus);
  }, []);
}

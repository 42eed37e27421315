import { useCallback, useState } from 'react';

function findOpener() {
  const focused = document.activeElement;
  // A menu's items are gone by the time that the dialog closes, so its button stands in.
  const menuButtonId = focused?.closest('[role=menu]')?.getAttribute('aria-labelledby');
  return menuButtonId ? document.getElementById(menuButtonId) : focused;
}

/** Gives a function that focuses what had the focus when the caller mounted, unless something else has taken it. */
export function useReturnFocus() {
  const [opener] = useState(findOpener);
  return useCallback(() => {
    if (opener instanceof HTMLElement && document.activeElement === document.body)
      opener.focus({ preventScroll: true });
  }, [opener]);
}

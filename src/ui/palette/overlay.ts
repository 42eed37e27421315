import { create } from 'zustand';

type Overlay = 'palette' | 'shortcuts';

export const useOverlay = create<Overlay | null>(() => null);

let opener: HTMLElement | null = null;

export function openOverlay(overlay: Overlay) {
  opener = document.activeElement instanceof HTMLElement ? document.activeElement : null;
  // What is typed while the overlay's script loads must not land in a field.
  opener?.blur();
  useOverlay.setState(overlay, true);
}

export const closeOverlay = () => useOverlay.setState(null, true);

/** Unless a command has opened something that wants the focus. */
export function returnFocus() {
  if (document.activeElement === document.body && !useOverlay.getState()) opener?.focus();
}

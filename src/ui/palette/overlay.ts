import { create } from 'zustand';

type Overlay = 'palette' | 'shortcuts';

export const useOverlay = create<Overlay | null>(() => null);

/** Outside the palette, so that keys can be taken while its script is still loading. */
export const usePaletteInput = create(() => ({ text: '', wasEntered: false }));

export const LONGEST_SEARCH = 200;

/** Does what the palette's field would do with a key. Returns false for a key that it would ignore. */
export function typeAhead(key: string) {
  const { text, wasEntered } = usePaletteInput.getState();
  if (key === 'Escape') closeOverlay();
  else if (wasEntered) return false;
  else if (key === 'Enter') usePaletteInput.setState({ wasEntered: true });
  else if (key === 'Backspace') usePaletteInput.setState({ text: text.slice(0, -1) });
  else if (key.length === 1) usePaletteInput.setState({ text: (text + key).slice(0, LONGEST_SEARCH) });
  else return false;
  return true;
}

let opener: HTMLElement | null = null;

export function openOverlay(overlay: Overlay) {
  opener = document.activeElement instanceof HTMLElement ? document.activeElement : null;
  // What is typed while the overlay's script loads must not land in a field.
  opener?.blur();
  usePaletteInput.setState({ text: '', wasEntered: false });
  useOverlay.setState(overlay, true);
}

export const closeOverlay = () => useOverlay.setState(null, true);

/** Returns the focus to where it was before the overlay opened, unless a command has moved it elsewhere. */
export function returnFocus() {
  if (document.activeElement === document.body && !useOverlay.getState()) opener?.focus();
}

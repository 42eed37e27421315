import { lazy, Suspense } from 'react';
import { useOverlay } from './overlay';
import { useShortcutKeys } from './use-shortcut-keys';

const views = { palette: lazy(() => import('./palette')), shortcuts: lazy(() => import('./shortcut-sheet')) };

/** Listens for the shortcuts, and shows the palette or their list. */
export function OverlayOutlet() {
  useShortcutKeys();
  const overlay = useOverlay();
  const View = overlay && views[overlay];
  return <Suspense>{View && <View />}</Suspense>;
}

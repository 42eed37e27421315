import { Suspense } from 'react';
import { FailedPopup, onDemand } from '../kit/on-demand';
import { useCloseOnBack } from '../kit/use-close-on-back';
import { withExtraMessages } from '../shell/extra-messages';
import { withScreenMessages } from '../shell/screen-messages';
import { closeOverlay, useOverlay } from './overlay';
import { useShortcutKeys } from './use-shortcut-keys';

const failed = (_props: object, retry: () => void) => <FailedPopup retry={retry} onClose={closeOverlay} />;
const views = {
  palette: onDemand(() => withExtraMessages(import('./palette')), failed),
  shortcuts: onDemand(() => withScreenMessages(import('./shortcut-sheet')), failed),
};

/** Listens for the shortcuts, and shows the palette or their list. */
export function OverlayOutlet() {
  useShortcutKeys();
  const overlay = useOverlay();
  useCloseOnBack(overlay !== null, closeOverlay);
  const View = overlay && views[overlay];
  return <Suspense>{View && <View />}</Suspense>;
}

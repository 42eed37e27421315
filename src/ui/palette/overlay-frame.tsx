import { Dialog } from 'radix-ui';
import type { ReactNode } from 'react';
import { closeOverlay, returnFocus } from './overlay';

/** At the top on a phone too, where the keyboard cannot cover it. */
export function OverlayFrame({ children }: { children: ReactNode }) {
  return (
    <Dialog.Root open onOpenChange={closeOverlay}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-30 flex animate-appear items-start justify-center bg-scrim p-2 pt-[calc(env(safe-area-inset-top)+0.5rem)] md:pt-[12dvh]">
          <Dialog.Content
            aria-describedby={undefined}
            onCloseAutoFocus={returnFocus}
            className="flex max-h-full w-full max-w-xl flex-col overflow-hidden rounded-xl border bg-raised shadow-float outline-none"
          >
            {children}
          </Dialog.Content>
        </Dialog.Overlay>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

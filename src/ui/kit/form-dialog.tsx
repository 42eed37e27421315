import { Suspense } from 'react';
import type { FormDialogProps } from './form-dialog-view';
import { dialogOnDemand } from './on-demand';

const View = dialogOnDemand(() => import('./form-dialog-view'));

/** A centred dialog on a desktop, and a sheet from the bottom on a phone. Mounted means open. */
export function FormDialog(props: FormDialogProps) {
  return (
    <Suspense>
      <View {...props} />
    </Suspense>
  );
}

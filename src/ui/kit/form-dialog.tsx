import { lazy, Suspense } from 'react';
import type { FormDialogProps } from './form-dialog-view';

const View = lazy(() => import('./form-dialog-view'));

/** A centred dialog on a desktop, and a sheet from the bottom on a phone. Mounted means open. */
export function FormDialog(props: FormDialogProps) {
  return (
    <Suspense>
      <View {...props} />
    </Suspense>
  );
}

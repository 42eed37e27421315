import { FormDialog } from './form-dialog';
import type { FormDialogProps } from './form-dialog-view';
import { useAction } from './use-action';

export interface ConfirmDialogProps extends Omit<FormDialogProps, 'action' | 'onSubmit' | 'remedy'> {
  onConfirm(): Promise<unknown>;
}

/** Asks first, closes once it is done, and shows a refusal in the dialog. */
export function ConfirmDialog({ onConfirm, ...dialog }: ConfirmDialogProps) {
  const action = useAction(() => onConfirm().then(dialog.onClose), { inline: true });
  return <FormDialog danger {...dialog} action={action} onSubmit={() => action.run()} />;
}

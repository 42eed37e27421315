import type { LucideIcon } from 'lucide-react';
import { useState } from 'react';
import { IconButton } from './button';
import { FormDialog } from './form-dialog';
import { useAction } from './use-action';

interface ConfirmButtonProps {
  icon: LucideIcon;
  label: string;
  title: string;
  description: string;
  submitLabel: string;
  onConfirm(): Promise<unknown>;
}

/** For what cannot be undone: it asks first, and shows a refusal in the dialog. */
export function ConfirmButton({ icon, label, onConfirm, ...texts }: ConfirmButtonProps) {
  const [isAsking, setIsAsking] = useState(false);
  const close = () => setIsAsking(false);
  const action = useAction(() => onConfirm().then(close), { inline: true });
  return (
    <>
      <IconButton icon={icon} label={label} onClick={() => setIsAsking(true)} />
      {isAsking && <FormDialog danger {...texts} action={action} onSubmit={() => action.run()} onClose={close} />}
    </>
  );
}

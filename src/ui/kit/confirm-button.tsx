import type { LucideIcon } from 'lucide-react';
import { useState } from 'react';
import { Button, IconButton } from './button';
import { ConfirmDialog, type ConfirmDialogProps } from './confirm-dialog';

interface ConfirmButtonProps extends Omit<ConfirmDialogProps, 'onClose'> {
  icon: LucideIcon;
  label: string;
  /** Otherwise only the icon shows. */
  showsLabel?: boolean;
}

/** A button that asks before it acts. */
export function ConfirmButton({ icon, label, showsLabel, ...dialog }: ConfirmButtonProps) {
  const [isAsking, setIsAsking] = useState(false);
  const button = { icon, onClick: () => setIsAsking(true) };
  return (
    <>
      {showsLabel ? <Button {...button}>{label}</Button> : <IconButton {...button} label={label} />}
      {isAsking && <ConfirmDialog {...dialog} onClose={() => setIsAsking(false)} />}
    </>
  );
}

import type { LucideIcon } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from './button';
import type { FormText } from './field';
import { FormDialog } from './form-dialog';
import { useAction } from './use-action';

interface FormButtonProps {
  icon?: LucideIcon;
  label: string;
  description?: string;
  submitLabel: string;
  onSubmit(text: FormText): Promise<unknown>;
  children: ReactNode;
}

/** A button and the small form that it opens, which closes once it has succeeded. */
export function FormButton({ icon, label, onSubmit, ...dialog }: FormButtonProps) {
  const [isOpen, setIsOpen] = useState(false);
  const close = () => setIsOpen(false);
  const action = useAction((text: FormText) => onSubmit(text).then(close), { inline: true });
  return (
    <>
      <Button icon={icon} onClick={() => setIsOpen(true)}>
        {label}
      </Button>
      {isOpen && <FormDialog {...dialog} title={label} action={action} onSubmit={action.run} onClose={close} />}
    </>
  );
}

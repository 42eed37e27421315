import { X } from 'lucide-react';
import { Dialog } from 'radix-ui';
import type { ReactNode } from 'react';
import { useTranslations } from 'use-intl';
import { Button, IconButton } from './button';
import { FormErrorNote } from './feedback';
import { type FormText, formText } from './field';
import { FormProblems } from './form-problems';
import { useCloseOnBack } from './use-close-on-back';
import { useReturnFocus } from './use-return-focus';

export interface FormDialogProps {
  title: string;
  description?: string;
  submitLabel: string;
  /** For an action that is itself called Cancel. */
  closeLabel?: string;
  danger?: boolean;
  /** There is nothing to cancel, so it has only its submit button. */
  onlyTells?: boolean;
  /** For a dialog that asks about Back or Forward itself, and so must leave the history as it is. */
  ignoresBack?: boolean;
  action: { busy: boolean; error: unknown };
  /** A way out of the action's error, shown beneath it. */
  remedy?: ReactNode;
  onSubmit(text: FormText): void;
  onClose(): void;
  children?: ReactNode;
}

export default function FormDialogView({
  title,
  description,
  submitLabel,
  closeLabel,
  danger,
  onlyTells,
  ignoresBack,
  action,
  remedy,
  onSubmit,
  onClose,
  children,
}: FormDialogProps) {
  const t = useTranslations('common');
  const returnFocus = useReturnFocus();
  useCloseOnBack(!ignoresBack, onClose);
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-30 flex animate-appear items-end justify-center bg-scrim md:items-start md:pt-[10dvh]">
          <Dialog.Content
            {...(description ? {} : { 'aria-describedby': undefined })}
            onCloseAutoFocus={returnFocus}
            className="relative w-full rounded-t-2xl border bg-raised shadow-float outline-none md:max-w-xl md:rounded-xl"
          >
            <form
              className="flex max-h-[94dvh] flex-col md:max-h-[84dvh]"
              onSubmit={(event) => {
                event.preventDefault();
                event.stopPropagation();
                if (!action.busy) onSubmit(formText(event.currentTarget));
              }}
            >
              <header className="px-5 pt-4.5 pb-3">
                <Dialog.Title className="wrap-anywhere pr-9 font-semibold text-base">{title}</Dialog.Title>
                {description && (
                  <Dialog.Description className="wrap-anywhere mt-1 pointer-coarse:mt-2 text-muted">
                    {description}
                  </Dialog.Description>
                )}
              </header>
              <FormProblems error={action.error}>
                {children && <div className="flex flex-col gap-4 overflow-y-auto px-5 pt-1 pb-4">{children}</div>}
                <footer className="flex flex-col gap-3 border-t px-5 pt-3 pb-[max(0.75rem,env(safe-area-inset-bottom))]">
                  <FormErrorNote />
                  {remedy}
                  <div className="flex justify-end gap-2 max-md:*:flex-1 max-md:*:whitespace-nowrap max-md:*:min-w-fit!">
                    {!onlyTells && <Button onClick={onClose}>{closeLabel ?? t('cancel')}</Button>}
                    <Button type="submit" variant={danger ? 'danger' : 'primary'} busy={action.busy}>
                      {submitLabel}
                    </Button>
                  </div>
                </footer>
              </FormProblems>
            </form>
            <IconButton
              icon={X}
              label={t('close')}
              onClick={onClose}
              className="absolute top-2 right-2 md:top-3.5 md:right-3.5"
            />
          </Dialog.Content>
        </Dialog.Overlay>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

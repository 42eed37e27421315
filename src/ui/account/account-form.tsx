import clsx from 'clsx';
import type { ReactNode } from 'react';
import { useTranslations } from 'use-intl';
import { Button, buttonClass } from '../kit/button';
import { FormErrorNote } from '../kit/feedback';
import { type FormText, formText } from '../kit/field';
import { FormProblems } from '../kit/form-problems';
import { Logo } from '../kit/logo';
import { useAction } from '../kit/use-action';

export function AccountCard({ title, hint, children }: { title: string; hint: string; children?: ReactNode }) {
  return (
    <main className="flex min-h-dvh flex-col items-center justify-center gap-6 p-4">
      <Logo />
      <div className="w-full max-w-sm rounded-xl border bg-surface p-6 shadow-card">
        <h1 className="wrap-anywhere font-semibold text-lg tracking-tight">{title}</h1>
        <p className="wrap-anywhere mt-1 text-muted">{hint}</p>
        {children}
      </div>
    </main>
  );
}

/** Leads into the app, from a link that is used up or was refused. */
export function EnterLink() {
  const t = useTranslations('account');
  return (
    <a href="/" className={clsx(buttonClass('primary'), 'mt-5 w-full')}>
      {t('signIn')}
    </a>
  );
}

interface AccountFormProps {
  submitLabel: string;
  onSubmit(text: FormText): Promise<void>;
  children: ReactNode;
}

export function AccountForm({ submitLabel, onSubmit, children }: AccountFormProps) {
  const submit = useAction(onSubmit, { inline: true });
  return (
    // POST, so that a submit before the scripts have loaded cannot put the password in the address.
    <form
      method="post"
      className="mt-5 flex flex-col gap-4"
      onSubmit={(event) => {
        event.preventDefault();
        void submit.run(formText(event.currentTarget));
      }}
    >
      <FormProblems error={submit.error}>
        {children}
        <FormErrorNote />
      </FormProblems>
      <Button type="submit" variant="primary" busy={submit.busy}>
        {submitLabel}
      </Button>
    </form>
  );
}

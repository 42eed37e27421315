import { CircleAlert, LoaderCircle, type LucideIcon, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslations } from 'use-intl';
import { Button } from './button';
import { useRemainingError } from './form-problems';
import { useErrorText } from './use-error-text';

export function Loading() {
  const t = useTranslations('common');
  return (
    <div role="status" aria-label={t('loading')} className="grid flex-1 animate-appear-late place-items-center p-4">
      <LoaderCircle className="size-5 text-muted motion-safe:animate-spin" />
    </div>
  );
}

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  hint: string;
  children?: ReactNode;
}

export function EmptyState({ icon: Icon, title, hint, children }: EmptyStateProps) {
  return (
    <div className="flex flex-1 flex-col items-center justify-center p-6 text-center">
      <span className="mb-3 grid size-10 shrink-0 place-items-center rounded-xl bg-wash text-muted">
        <Icon className="size-5" />
      </span>
      <h2 className="font-semibold">{title}</h2>
      <p className="wrap-anywhere mt-1 max-w-sm text-muted">{hint}</p>
      {children && <div className="mt-4 flex flex-wrap justify-center gap-2">{children}</div>}
    </div>
  );
}

export function ErrorNote({ error }: { error: unknown }) {
  const errorText = useErrorText();
  if (!error) return null;
  return (
    <p role="alert" className="flex gap-2 rounded-md bg-bad-wash px-3 py-2 text-bad">
      <CircleAlert className="mt-0.5" />
      <span className="wrap-anywhere max-h-56 flex-1 overflow-y-auto whitespace-pre-wrap">{errorText(error)}</span>
    </p>
  );
}

/** Inside `FormProblems`: whatever went wrong that no field shows. */
export function FormErrorNote() {
  return <ErrorNote error={useRemainingError()} />;
}

/** In place of what a query would have shown: a spinner, or why it failed and a way to try again. */
export function QueryFallback({ query }: { query: { error: unknown; isFetching: boolean; refetch(): unknown } }) {
  const t = useTranslations('common');
  const errorText = useErrorText();
  if (!query.error) return <Loading />;
  return (
    <EmptyState icon={Unplug} title={t('loadFailed')} hint={errorText(query.error)}>
      <Button busy={query.isFetching} onClick={() => query.refetch()}>
        {t('retry')}
      </Button>
    </EmptyState>
  );
}

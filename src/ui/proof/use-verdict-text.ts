import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';

/** A verdict in words: its title, and what it rests on or lacks. */
export function useVerdictText({ verdict, proof }: Pick<Task, 'verdict' | 'proof'>) {
  const t = useTranslations();
  const { checks, passed, findings, provingTests, errorCause } = proof;
  const title = t(`axes.verdicts.${verdict}`);
  if (verdict === 'could_not_run') return { title, hint: t(`verdict.advice.${errorCause ?? 'other'}`) };
  if (verdict === 'no_checks' || (verdict === 'reported' && checks === 0)) {
    return { title, hint: t('verdict.advice.no_checks') };
  }
  return { title, hint: t(`verdict.hint.${verdict}`, { checks, passed, findings, provingTests }) };
}

import { CloudOff, Hourglass, KeyRound } from 'lucide-react';
import { useFormatter, useTranslations } from 'use-intl';
import type { ForgeProblem, ForgeProblemCause } from '@/domain/forge';
import type { Look } from '../kit/badge';
import { usePhraseText } from '../kit/use-error-text';

export const problemLooks: Record<ForgeProblemCause, Look> = {
  token: { icon: KeyRound, tone: 'bad' },
  scope: { icon: KeyRound, tone: 'bad' },
  rate_limit: { icon: Hourglass, tone: 'warn' },
  away: { icon: CloudOff, tone: 'warn' },
};

/** Waiting does not help with these. */
export const needsNewToken = (problem: ForgeProblem | null) => problem?.cause === 'token' || problem?.cause === 'scope';

export const withoutScheme = (url: string) => url.replace(/^https?:\/\//, '');

/** The cause, and what happens next. `mayReplace` is whether the reader can replace the token. */
export function useForgeProblemText() {
  const t = useTranslations('forges');
  const format = useFormatter();
  const phraseText = usePhraseText();
  return (problem: ForgeProblem, { mayReplace = true } = {}) => {
    const { phrase, retryAt } = problem;
    const message = phrase ? phraseText(phrase) : problem.message;
    if (needsNewToken(problem) && !mayReplace) return t('askOwner', { message });
    if (retryAt) return t('retryAt', { message, time: format.dateTime(new Date(retryAt), { timeStyle: 'short' }) });
    return needsNewToken(problem) ? message : t('retries', { message });
  };
}

import { useNow, useTranslations } from 'use-intl';
import { isPast, type LimitWait } from '@/domain/usage-limit';
import { useLimitTime } from './use-limit-time';

const TICK_MS = 15_000;

export function useHasReset({ resetsAt }: LimitWait) {
  // Only to render again: the time that it returns can be older than a reset that the server has just reported.
  useNow({ updateInterval: TICK_MS });
  return isPast(resetsAt, new Date());
}

export function useLimitTitle(wait: LimitWait) {
  const t = useTranslations('usageLimit');
  const timeOf = useLimitTime();
  if (useHasReset(wait)) return t('hasReset');
  if (!wait.resetsAt) return t('noResetTime');
  const { day, time } = timeOf(wait.resetsAt);
  return day ? t('resetsOn', { day, time }) : t('resetsAt', { time });
}

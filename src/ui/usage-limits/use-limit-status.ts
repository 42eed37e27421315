import { Gauge, Hourglass } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { type LimitWait, limitWaitOf } from '@/domain/usage-limit';
import type { Look } from '../kit/badge';
import { useLimitTime } from './use-limit-time';

export const limitLook = ({ status }: LimitWait): Look =>
  status === 'offered' ? { icon: Gauge, tone: 'warn' } : { icon: Hourglass, tone: 'neutral' };

/** For a task's card, if one of its chats waits for a usage limit. */
export function useLimitStatus(task: Task) {
  const t = useTranslations('limitStatus');
  const timeOf = useLimitTime();
  const wait = limitWaitOf(task)?.wait;
  if (!wait) return null;
  const word = wait.continuesAt ? t('continuesAt', { when: timeOf(wait.continuesAt).when }) : t('reached');
  return { look: limitLook(wait), word };
}

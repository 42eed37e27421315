import { useFormatter, useTimeZone, useTranslations } from 'use-intl';
import type { Schedule } from '@/domain/run';
import { cronPattern } from './cron-pattern';
import { useSlotTime } from './use-slot-time';

export const unitSeconds = { days: 86_400, hours: 3600, minutes: 60 } as const;

export function useCronWords() {
  const t = useTranslations('schedule.words');
  const format = useFormatter();
  return (expression: string) => {
    const pattern = cronPattern(expression);
    if (!pattern) return t('cron', { expression });
    if (pattern.kind !== 'weekly') return t(pattern.kind, pattern);
    // 1 January 2023 was a Sunday.
    const weekday = format.dateTime(Date.UTC(2023, 0, 1 + pattern.weekday), { weekday: 'long', timeZone: 'UTC' });
    return t('weekly', { weekday, time: pattern.time });
  };
}

export function useScheduleWords() {
  const t = useTranslations('schedule');
  const cronWords = useCronWords();
  const slotTime = useSlotTime();
  const localZone = useTimeZone();
  return (schedule: Schedule) => {
    switch (schedule.type) {
      case 'now':
        return t('words.now');
      case 'once':
        return t('words.once', { time: slotTime(schedule.at) });
      case 'interval': {
        const { seconds } = schedule;
        const unit = (['days', 'hours', 'minutes'] as const).find((name) => seconds % unitSeconds[name] === 0);
        const count = unit ? seconds / unitSeconds[unit] : seconds;
        return t('words.interval', { spacing: t(`spacing.${unit ?? 'seconds'}`, { count }) });
      }
      case 'cron': {
        const words = cronWords(schedule.expression);
        return schedule.timezone === localZone ? words : t('words.inZone', { words, zone: schedule.timezone });
      }
    }
  };
}

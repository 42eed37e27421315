import { useTranslations } from 'use-intl';

/** A length of time in its two largest units. */
export function useDuration() {
  const t = useTranslations('schedule.duration');
  return (length: number) => {
    const whole = Math.round(length);
    const hours = Math.floor(whole / 3600);
    const minutes = Math.floor(whole / 60) % 60;
    const seconds = whole % 60;
    const parts = [
      hours > 0 && t('hours', { hours }),
      minutes > 0 && t('minutes', { minutes }),
      hours === 0 && (seconds > 0 || minutes === 0) && t('seconds', { seconds }),
    ];
    return parts.filter(Boolean).join(' ');
  };
}

import { useFormatter, useNow, useTranslations } from 'use-intl';

const MINUTE_MS = 60_000;

export function TimeAgo({ at, className }: { at: string; className?: string }) {
  const t = useTranslations('common');
  const format = useFormatter();
  const now = useNow({ updateInterval: MINUTE_MS });
  const date = new Date(at);
  return (
    <time
      dateTime={at}
      title={format.dateTime(date, { dateStyle: 'medium', timeStyle: 'medium' })}
      className={className}
    >
      {now.getTime() - date.getTime() < MINUTE_MS ? t('justNow') : format.relativeTime(date, { now, style: 'narrow' })}
    </time>
  );
}

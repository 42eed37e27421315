import { useEffect, useState } from 'react';
import { useTranslations } from 'use-intl';
import type { CapacityStatus } from '@/domain/capacity';
import { followCapacity } from '@/store/feeds';
import { Badge } from '../kit/badge';
import { Loading } from '../kit/feedback';
import { Link } from '../kit/link';
import { SettingsSection } from '../settings/settings-section';
import { waitingLook } from './use-slot-wait';

export function CapacitySettings() {
  const t = useTranslations('capacity');
  const [status, setStatus] = useState<CapacityStatus | null>(null);
  useEffect(() => followCapacity(setStatus), []);
  return (
    <SettingsSection title={t('title')} hint={t('hint')}>
      {status ? (
        <SlotRows status={status} />
      ) : (
        <li>
          <Loading />
        </li>
      )}
    </SettingsSection>
  );
}

function SlotRows({ status }: { status: CapacityStatus }) {
  const statusText = useTranslations('status');
  const t = useTranslations('capacity');
  return (
    <>
      {(['agents', 'jobs'] as const).map((kind) => (
        <li key={kind} className="px-4 py-2.5">
          <p className="flex flex-wrap justify-between gap-x-4">
            <span className="font-medium">{t(kind)}</span>
            <span className="tabular-nums">{t('inUse', { ...status[kind] })}</span>
          </p>
          <p className="text-muted text-xs">
            {t.rich('flag', {
              flag: `--max-${kind}`,
              code: (text) => <code className="whitespace-nowrap">{text}</code>,
            })}
          </p>
        </li>
      ))}
      {status.queue.length > 0 && <li className="px-4 py-2 text-muted text-xs">{t('queue')}</li>}
      {status.queue.map(({ purpose, position, taskId, title }) => (
        <li
          key={`${taskId} ${purpose} ${position}`}
          className="flex flex-wrap items-center justify-between gap-x-4 px-4 py-2"
        >
          <Link href={`/tasks/${taskId}`} className="target content-center truncate hover:underline">
            {title}
          </Link>
          <Badge {...waitingLook}>{statusText('waitingForSlot', { purpose, position })}</Badge>
        </li>
      ))}
    </>
  );
}

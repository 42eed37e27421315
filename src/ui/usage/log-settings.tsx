import { useTranslations } from 'use-intl';
import { clientNames } from '@/domain/observed';
import { api } from '@/store/api';
import { Checkbox } from '../kit/checkbox';
import { ErrorNote } from '../kit/feedback';
import { useAction } from '../kit/use-action';
import { SettingsSection } from '../settings/settings-section';
import { useHasRole } from '../shell/me';
import { ImportNotes } from './import-notes';
import { useImportStatus } from './use-usage';

export function LogSettings() {
  const t = useTranslations('logs');
  const query = useImportStatus();
  const status = query.data;
  const isOwner = useHasRole('owner');
  const turn = useAction(async (on: boolean) => {
    await (on ? api.usage.import.mutate({}) : api.usage.turnOff.mutate());
    await query.refetch();
  });
  return (
    <SettingsSection title={t('title')} hint={t('hint')}>
      <li className="flex flex-col gap-2 px-4 py-3">
        <Checkbox
          label={t('isOn')}
          hint={t('isOnHint')}
          checked={turn.args?.[0] ?? status?.isOn ?? false}
          disabled={!isOwner || !status || turn.busy}
          onChange={turn.run}
        />
        {status && <ImportNotes status={status} />}
        <ErrorNote error={query.error} />
      </li>
      {status?.sources.map(({ client, folders, logs }) => (
        <li key={client} className="flex items-baseline justify-between gap-4 px-4 py-2.5">
          <span className="wrap-anywhere">
            {clientNames[client]} <code className="block text-muted text-xs">{folders.join(', ')}</code>
          </span>
          <span className="shrink-0 text-muted">{folders.length > 0 ? t('found', { logs }) : t('notFound')}</span>
        </li>
      ))}
    </SettingsSection>
  );
}

import { useQuery } from '@tanstack/react-query';
import { HardDrive } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { DiskUse } from '@/domain/capacity';
import { api } from '@/store/api';
import { ActionSelect } from '../kit/action-select';
import { Button } from '../kit/button';
import { QueryFallback } from '../kit/feedback';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { SettingsRow, SettingsSection } from '../settings/settings-section';
import { useHasRole } from '../shell/me';
import { useSize } from './use-size';
import { WorkspaceDiskRow } from './workspace-disk-row';

const USUAL_DAYS = [1, 3, 7, 14, 30, 90];

export function DiskSettings() {
  const t = useTranslations('disk');
  const size = useSize();
  const [use, setUse] = useState<DiskUse | null>(null);
  const measure = useAction(async () => setUse(await api.capacity.disk.query()));
  const action = useHasRole('member') && (
    <Button icon={HardDrive} busy={measure.busy} onClick={() => measure.run()}>
      {t('measure')}
    </Button>
  );
  return (
    <SettingsSection title={t('title')} hint={t('hint')} action={action}>
      <FreeAfterRow />
      {use && (
        <SettingsRow
          label={t('total', { count: use.workspaceCount, size: size(use.workspaceBytes) })}
          hint={t('rest', {
            checks: size(use.cleanCheckoutBytes),
            cache: size(use.packageCacheBytes),
            clones: size(use.cloneBytes),
            free: size(use.freeBytes),
          })}
        />
      )}
      {use?.largest.map((workspace) => (
        <WorkspaceDiskRow key={workspace.taskId} workspace={workspace} onFreed={() => measure.run()} />
      ))}
      {use && use.largest.length < use.workspaceCount && (
        <li className="px-4 py-3 text-muted">{t('largest', { count: use.largest.length })}</li>
      )}
    </SettingsSection>
  );
}

function FreeAfterRow() {
  const t = useTranslations('disk');
  const isOwner = useHasRole('owner');
  const settings = useQuery({ queryKey: ['disk-settings'], queryFn: () => api.capacity.diskSettings.query() });
  const save = useAction(async (freeAfterDays: number | null) => {
    await api.capacity.saveDiskSettings.mutate({ freeAfterDays });
    await settings.refetch();
    toast.success(t('saved'));
  });
  if (!settings.data)
    return (
      <li>
        <QueryFallback query={settings} />
      </li>
    );
  const shown = save.args ? save.args[0] : settings.data.freeAfterDays;
  // The CLI can set any number.
  const choices = [...new Set([...USUAL_DAYS, ...(shown ? [shown] : [])])].sort((a, b) => a - b);
  return (
    <SettingsRow label={t('freeAfter')} hint={t('freeAfterHint')}>
      <ActionSelect
        aria-label={t('freeAfter')}
        disabled={!isOwner}
        busy={save.busy}
        value={String(shown ?? '')}
        onChoose={(days) => save.run(days ? Number(days) : null)}
      >
        <option value="">{t('never')}</option>
        {choices.map((days) => (
          <option key={days} value={days}>
            {t('afterDays', { days })}
          </option>
        ))}
      </ActionSelect>
    </SettingsRow>
  );
}

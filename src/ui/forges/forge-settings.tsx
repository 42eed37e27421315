import { Plus } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { useRuntime } from '@/store/runtime-store';
import { Button } from '../kit/button';
import { SettingsSection } from '../settings/settings-section';
import { useHasRole } from '../shell/me';
import { AddForgeDialog } from './add-forge-dialog';
import { ForgeRow } from './forge-row';

export function ForgeSettings() {
  const t = useTranslations('forges');
  const forges = useRuntime(({ project }) => project.forges);
  const isOwner = useHasRole('owner');
  const [isAdding, setIsAdding] = useState(false);
  const add = isOwner && (
    <>
      <Button icon={Plus} onClick={() => setIsAdding(true)}>
        {t('add')}
      </Button>
      {isAdding && <AddForgeDialog onClose={() => setIsAdding(false)} />}
    </>
  );
  return (
    <SettingsSection title={t('title')} hint={t('hint')} action={add}>
      {forges.length === 0 && <li className="px-4 py-3 text-muted">{t(isOwner ? 'empty' : 'emptyForMembers')}</li>}
      {forges.map((forge) => (
        <ForgeRow key={forge.id} forge={forge} />
      ))}
    </SettingsSection>
  );
}

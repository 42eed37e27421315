'use client';

import { Plus } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { useRuntime } from '@/store/runtime-store';
import { CapacitySettings } from '../capacity/capacity-settings';
import { DiskSettings } from '../capacity/disk-settings';
import { RegistrySettings } from '../control/registry-settings';
import { Button } from '../kit/button';
import { useRunners } from '../runners/use-runners';
import { useHasRole } from '../shell/me';
import { AddRepositoryDialog } from './add-repository-dialog';
import { AgentDialog } from './agent-dialog';
import { AgentRow } from './agent-row';
import { CompletionSettings } from './completion-settings';
import { RepositoryRow } from './repository-row';
import { SettingsSection } from './settings-section';

export function ProjectSettings() {
  const t = useTranslations('projectSettings');
  const form = useTranslations('repositoryForm');
  const agents = useRuntime((state) => state.project.agents);
  const repositories = useRuntime((state) => state.project.repositories);
  const runners = useRunners();
  const [isAdding, setIsAdding] = useState(false);
  const [isAddingRepository, setIsAddingRepository] = useState(false);
  const [addedId, setAddedId] = useState<string | null>(null);
  // The one that was just added comes first, so that its proposal is in view.
  const listed = [...repositories].sort((a, b) => Number(b.id === addedId) - Number(a.id === addedId));
  const isOwner = useHasRole('owner');
  const add = isOwner && (
    <Button icon={Plus} onClick={() => setIsAdding(true)}>
      {t('addAgent')}
    </Button>
  );
  const addRepository = isOwner && (
    <Button icon={Plus} onClick={() => setIsAddingRepository(true)}>
      {form('add')}
    </Button>
  );
  return (
    <>
      <SettingsSection title={t('agents')} hint={t('agentsHint')} action={add}>
        {agents.map((agent) => (
          <AgentRow key={agent.id} agent={agent} />
        ))}
      </SettingsSection>
      {(repositories.length > 0 || isOwner) && (
        <SettingsSection title={t('repositories')} hint={t('repositoriesHint')} action={addRepository}>
          {repositories.length === 0 && <li className="px-4 py-3 text-muted">{form('none')}</li>}
          {listed.map((repository) => (
            <RepositoryRow key={repository.id} repository={repository} runners={runners} />
          ))}
        </SettingsSection>
      )}
      <SettingsSection title={t('completion')} hint={t('completionHint')}>
        <CompletionSettings />
      </SettingsSection>
      <CapacitySettings />
      <DiskSettings />
      {isOwner && <RegistrySettings />}
      {isAddingRepository && (
        <AddRepositoryDialog onAdded={({ id }) => setAddedId(id)} onClose={() => setIsAddingRepository(false)} />
      )}
      {isAdding && <AgentDialog onClose={() => setIsAdding(false)} />}
    </>
  );
}

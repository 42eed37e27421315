'use client';

import { Container, Plus, Server } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { RunnerOverview } from '@/domain/runner';
import { Button } from '../kit/button';
import { EmptyState, Loading } from '../kit/feedback';
import { SettingsSection } from '../settings/settings-section';
import { useHasRole } from '../shell/me';
import { AddRunnerDialog } from './add-runner-dialog';
import { RunnerRow } from './runner-row';
import { useRunners } from './use-runners';

const LIMITS = ['agents', 'signIns', 'rights', 'network', 'filters'] as const;

export function RunnerSettings() {
  const t = useTranslations('runners');
  const isMember = useHasRole('member');
  const isOwner = useHasRole('owner');
  const overview = useRunners();
  const [isAdding, setIsAdding] = useState(false);
  if (!isMember) return <EmptyState icon={Server} title={t('viewerTitle')} hint={t('viewerHint')} />;
  if (!overview) return <Loading />;

  const { runners, serverVersion, containers } = overview;
  const add = isOwner && (
    <Button icon={Plus} onClick={() => setIsAdding(true)}>
      {t('add.title')}
    </Button>
  );
  return (
    <>
      <SettingsSection title={t('title')} hint={t(isOwner ? 'hint' : 'hintReadOnly')} action={add}>
        {runners.length === 0 && (
          <li>
            <EmptyState icon={Server} title={t('emptyTitle')} hint={t('emptyHint')} />
          </li>
        )}
        {runners.map((runner) => (
          <RunnerRow key={runner.id} runner={runner} serverVersion={serverVersion} />
        ))}
      </SettingsSection>
      <SettingsSection title={t('containers.title')} hint={t('containers.hint')}>
        <ContainersRow containers={containers} />
      </SettingsSection>
      <SettingsSection title={t('limits.title')} hint={t('limits.hint')}>
        {LIMITS.map((limit) => (
          <li key={limit} className="px-4 py-2.5">
            <p className="font-medium">{t(`limits.${limit}.title`)}</p>
            <p className="text-muted text-xs">{t(`limits.${limit}.hint`)}</p>
          </li>
        ))}
      </SettingsSection>
      {isAdding && <AddRunnerDialog overview={overview} onClose={() => setIsAdding(false)} />}
    </>
  );
}

function ContainersRow({ containers }: Pick<RunnerOverview, 'containers'>) {
  const t = useTranslations('runners');
  return (
    <li className="flex gap-2.5 px-4 py-3">
      <span className="flex h-lh items-center text-muted">
        <Container />
      </span>
      {containers ? (
        <p className="flex flex-1 flex-wrap justify-between gap-x-4">
          <span className="font-medium">{t(`containers.engine.${containers.engine}`)}</span>
          <span className="tabular-nums">{t('containers.running', { count: containers.running })}</span>
        </p>
      ) : (
        <p className="text-muted">
          {t.rich('containers.off', { code: (text) => <code className="whitespace-nowrap text-xs">{text}</code> })}
        </p>
      )}
    </li>
  );
}

import { useTranslations } from 'use-intl';
import type { Placement } from '@/domain/runner';
import { RunnerStatusBadge } from './runner-status-badge';
import { useContainerText } from './use-container-text';
import { useRunners } from './use-runners';

/** The runner or the container that holds a workspace. */
export function WorkspacePlace({ placement }: { placement: Placement }) {
  const containerText = useContainerText();
  return placement.kind === 'container' ? containerText(placement) : <RunnerPlace {...placement} />;
}

/** A placement has the name that its runner had then. */
function RunnerPlace({ id, name }: { id: string; name: string }) {
  const t = useTranslations('runsOn');
  const overview = useRunners();
  const runner = overview?.runners.find((each) => each.id === id);
  return (
    <>
      <p className="flex flex-wrap items-center gap-x-2 gap-y-1">
        {t(overview && !runner ? 'revokedRunner' : 'namedRunner', { name: runner?.name ?? name })}
        {runner && <RunnerStatusBadge status={runner.status} />}
      </p>
      {runner?.status === 'reconnecting' && <p className="mt-1 text-muted text-xs">{t('reconnecting')}</p>}
    </>
  );
}

import { CirclePause } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslations } from 'use-intl';
import type { SlotUse } from '@/domain/capacity';
import type { Runner } from '@/domain/runner';
import { Badge } from '../kit/badge';
import { TimeAgo } from '../kit/time-ago';
import { useHasRole } from '../shell/me';
import { RunnerMenu } from './runner-menu';
import { RunnerProblems } from './runner-problems';
import { RunnerStatusBadge } from './runner-status-badge';

export function RunnerRow({ runner, serverVersion }: { runner: Runner; serverVersion: string }) {
  const t = useTranslations('runners');
  const isOwner = useHasRole('owner');
  const { name, status, labels, isDraining, machine, refusedVersion } = runner;
  return (
    <li aria-label={name} className="flex flex-col gap-2.5 px-4 py-3">
      <div className="flex items-start gap-2">
        <div className="wrap-anywhere min-w-0 flex-1">
          <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
            <h3 className="font-medium">{name}</h3>
            <RunnerStatusBadge status={status} />
            {isDraining && (
              <Badge icon={CirclePause} tone="warn">
                {t('draining')}
              </Badge>
            )}
          </div>
          <p className="mt-1 text-muted text-xs empty:hidden">
            {machine && [machine.hostname, machine.platform, `Taskproof ${machine.version}`].join(' · ')}
            {!machine && !refusedVersion && t('neverConnected')}
          </p>
        </div>
        {isOwner && <RunnerMenu runner={runner} />}
      </div>
      {labels.length > 0 && (
        <ul aria-label={t('labels')} className="flex flex-wrap gap-1.5">
          {labels.map((label) => (
            <li key={label} className="wrap-anywhere rounded-md border px-1.5 py-0.5 text-xs">
              <code>{label}</code>
            </li>
          ))}
        </ul>
      )}
      {machine && <RunnerFigures runner={runner} />}
      {isDraining && <p className="text-muted text-xs">{t('drainingHint')}</p>}
      <RunnerProblems runner={runner} serverVersion={serverVersion} />
    </li>
  );
}

function RunnerFigures({ runner: { load, workspaces, status, lastContactAt } }: { runner: Runner }) {
  const t = useTranslations('runners');
  const slots = (use: SlotUse | undefined) => (use ? t('figures.inUse', { ...use }) : t('figures.unknown'));
  const lastContact = lastContactAt ? <TimeAgo at={lastContactAt} /> : t('figures.unknown');
  return (
    <dl className="grid grid-cols-2 gap-x-4 gap-y-2 rounded-lg bg-canvas px-3 py-2 md:grid-cols-4">
      <Figure label={t('figures.agents')}>{slots(load?.agents)}</Figure>
      <Figure label={t('figures.jobs')}>{slots(load?.jobs)}</Figure>
      <Figure label={t('figures.workspaces')}>{workspaces}</Figure>
      <Figure label={t('figures.lastContact')}>{status === 'connected' ? t('figures.now') : lastContact}</Figure>
    </dl>
  );
}

function Figure({ label, children }: { label: string; children: ReactNode }) {
  return (
    <div>
      <dt className="text-muted text-xs">{label}</dt>
      <dd className="tabular-nums">{children}</dd>
    </div>
  );
}

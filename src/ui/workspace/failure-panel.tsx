import { RotateCcw, Unplug } from 'lucide-react';
import { useState } from 'react';
import { useFormatter, useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { isRunnerFailure, type Restoration, type Workspace, type WorkspaceFailure } from '@/domain/workspace';
import { api } from '@/store/api';
import { Button } from '../kit/button';
import { ConfirmDialog } from '../kit/confirm-dialog';
import { ErrorNote } from '../kit/feedback';
import { useHasRole } from '../shell/me';
import { FailureDetail } from './failure-detail';

interface FailurePanelProps {
  task: Task;
  workspace: Workspace;
  restoration: Restoration;
  failure: WorkspaceFailure;
  restore: { run(options: { sendsFirstPrompt: boolean }): unknown; busy: boolean; error: unknown };
}

/** The runner that the files are left on, if the way on is to recreate them elsewhere. */
function goneRunnerOf({ placement }: Workspace, { cause, recreatable }: WorkspaceFailure) {
  return placement?.kind === 'runner' && isRunnerFailure(cause) && recreatable ? placement : null;
}

export default function FailurePanel({ task, workspace, restoration, failure, restore }: FailurePanelProps) {
  const t = useTranslations('workspaceFailure');
  const words = useTranslations('workspace');
  const isMember = useHasRole('member');
  // With the name of the runner that is gone, since the placement moves on as soon as Recreate begins.
  const [confirming, setConfirming] = useState<{ name?: string } | null>(null);
  const isPending = restoration.status === 'pending' || restore.busy;
  const isRecreating = restoration.status === 'pending' && restoration.operation === 'recreate_workspace';
  const { cause, repository, stage, retryable } = failure;
  const goneRunner = goneRunnerOf(workspace, failure);
  // A container's files are on its volume, so recreating it would only do what Retry does.
  const recreatable = isRunnerFailure(cause) ? goneRunner !== null : failure.recreatable;
  const time = useFormatter().dateTime(new Date(restoration.startedAt), { dateStyle: 'medium', timeStyle: 'medium' });
  const details = {
    operation: restoration.operation,
    repository,
    stage: words(`stage.${stage}`),
    cause,
    started: restoration.startedBy ? t('startedBy', { time, name: restoration.startedBy }) : time,
    id: workspace.id,
  };

  function advice() {
    if (cause === 'runner_version' && !goneRunner) return t('advice.image_version');
    if (cause === 'no_runner' && goneRunner) return t('advice.no_other_runner');
    if (isRunnerFailure(cause)) return t(`advice.${cause}`);
    return !retryable && t(recreatable ? 'recreateOrRepair' : 'repairFirst');
  }

  return (
    <section aria-label={words('unavailable')} className="flex gap-3 p-4 pb-2">
      <span className="grid size-9 shrink-0 place-items-center rounded-lg bg-wash text-muted">
        <Unplug />
      </span>
      <div className="flex min-w-0 flex-1 flex-col gap-2">
        <div role="status">
          <h2 className="font-semibold">{words('unavailable')}</h2>
          <p className="wrap-anywhere text-muted">
            {t(`cause.${cause}`, { repository })} {advice()}
          </p>
        </div>
        {goneRunner && !isRecreating && (
          <ul className="wrap-anywhere flex list-disc flex-col gap-1 pl-4 text-muted">
            <li>{t('gone.leftBehind', { name: goneRunner.name })}</li>
            <li>{t('gone.recreate')}</li>
          </ul>
        )}
        {isRunnerFailure(cause) && <FailureDetail taskId={task.id} cause={cause} />}
        <ErrorNote error={restore.error} />
        {isMember && (
          <div className="flex flex-wrap gap-2">
            {recreatable && (
              <Button variant="primary" disabled={isPending} onClick={() => setConfirming({ name: goneRunner?.name })}>
                {t('recreate')}
              </Button>
            )}
            {cause !== 'runner_revoked' && (
              <Button
                variant={recreatable ? 'ghost' : 'secondary'}
                icon={RotateCcw}
                busy={isPending}
                onClick={() => restore.run({ sendsFirstPrompt: true })}
              >
                {t('retry')}
              </Button>
            )}
          </div>
        )}
        <details className="text-muted text-xs">
          <summary className="target content-center py-1">{t('details')}</summary>
          <dl className="grid grid-cols-[auto_1fr] gap-x-4 gap-y-1 pb-2">
            {(Object.keys(details) as (keyof typeof details)[]).map((name) => (
              <div key={name} className="contents">
                <dt>{t(`detail.${name}`)}</dt>
                <dd className="wrap-anywhere text-ink">{details[name]}</dd>
              </div>
            ))}
          </dl>
        </details>
      </div>
      {confirming && (
        <ConfirmDialog
          danger={false}
          title={t(confirming.name ? 'gone.title' : 'recreateTitle')}
          description={confirming.name ? t('gone.hint', { name: confirming.name }) : t('recreateHint')}
          submitLabel={t('recreateAction')}
          onConfirm={() => api.workspace.recreate.mutate({ taskId: task.id, sendsFirstPrompt: true })}
          onClose={() => setConfirming(null)}
        />
      )}
    </section>
  );
}

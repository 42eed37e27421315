import { AppWindow, CircleAlert, Pencil, Play, RotateCcw, Square } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTranslations } from 'use-intl';
import { limits } from '@/domain/limits';
import type { PreviewFailure } from '@/domain/preview';
import type { Repository } from '@/domain/repository';
import type { Task } from '@/domain/task';
import { useRuntime } from '@/store/runtime-store';
import { busyLook } from '../kit/badge';
import { Banner } from '../kit/banner';
import { Button } from '../kit/button';
import { EmptyState, Loading } from '../kit/feedback';
import { LogView } from '../kit/log-view';
import { useHasRole } from '../shell/me';
import { useRepositoryPicker } from '../workspace/repository-picker';
import { WorkspaceGate } from '../workspace/workspace-gate';
import { AppBrowser } from './app-browser';
import { CommandDialog, FirstCommandForm } from './command-forms';
import { usePreview } from './use-preview';

export default function PreviewPanel({ task }: { task: Task }) {
  const { repositoryId, picker } = useRepositoryPicker(task);
  const repository = useRuntime(({ project }) => project.repositories.find(({ id }) => id === repositoryId));
  return (
    <WorkspaceGate task={task}>
      {(isReady) => (
        <>
          {picker && <div className="flex min-h-11 shrink-0 items-center border-b px-2">{picker}</div>}
          {repository && (
            <CheckoutPreview key={repositoryId} taskId={task.id} repository={repository} isReady={isReady} />
          )}
        </>
      )}
    </WorkspaceGate>
  );
}

interface CheckoutPreviewProps {
  taskId: string;
  repository: Repository;
  isReady: boolean;
}

function CheckoutPreview({ taskId, repository, isReady }: CheckoutPreviewProps) {
  const [isEditing, setIsEditing] = useState(false);
  const isOwner = useHasRole('owner');
  const onEdit = isOwner ? () => setIsEditing(true) : undefined;
  return (
    <>
      <CurrentState taskId={taskId} repository={repository} isReady={isReady} onEdit={onEdit} />
      {isEditing && <CommandDialog taskId={taskId} repository={repository} onClose={() => setIsEditing(false)} />}
    </>
  );
}

/** `onEdit` is given to someone who may change the command. */
function CurrentState({ taskId, repository, isReady, onEdit }: CheckoutPreviewProps & { onEdit?(): void }) {
  const t = useTranslations('preview');
  const failureText = useFailureText();
  const address = { taskId, repositoryId: repository.id };
  const { frame, start, restart, stop } = usePreview(address, isReady);
  if (!frame) return <Loading />;
  const { status, log } = frame;

  const editButton = onEdit && (
    <Button icon={Pencil} onClick={onEdit}>
      {t('edit')}
    </Button>
  );
  const startButton = (label: string) => (
    <Button variant="primary" icon={Play} disabled={!isReady} busy={start.busy} onClick={() => start.run()}>
      {label}
    </Button>
  );

  switch (status.state) {
    case 'running': {
      const actions = [
        { label: t('restart'), icon: RotateCcw, onSelect: () => restart.run() },
        { label: t('stop'), icon: Square, onSelect: () => stop.run() },
        ...(onEdit ? [{ label: t('edit'), icon: Pencil, onSelect: onEdit }] : []),
      ];
      return <AppBrowser key={status.run} address={address} log={log} actions={actions} />;
    }
    case 'starting':
      return (
        <AboveLog key="starting" log={log}>
          <Banner
            look={busyLook}
            title={t('starting')}
            hint={status.port ? t('waitingForPort', { port: String(status.port) }) : t('launching')}
          >
            <Button icon={Square} busy={stop.busy} onClick={() => stop.run()}>
              {t('stop')}
            </Button>
          </Banner>
        </AboveLog>
      );
    case 'failed':
      return (
        <AboveLog key="failed" log={log}>
          <Banner look={{ icon: CircleAlert, tone: 'bad' }} title={t('failed')} hint={failureText(status.failure)}>
            {editButton}
            {startButton(t('startAgain'))}
          </Banner>
        </AboveLog>
      );
    case 'stopped':
      if (!repository.previewCommand && onEdit) return <FirstCommandForm taskId={taskId} repository={repository} />;
      if (!repository.previewCommand)
        return <EmptyState icon={AppWindow} title={t('noCommand')} hint={t('askOwner', { name: repository.name })} />;
      return (
        <EmptyState icon={AppWindow} title={t('stopped')} hint={t(status.wasIdle ? 'idleHint' : 'stoppedHint')}>
          {startButton(t('start'))}
          {editButton}
        </EmptyState>
      );
  }
}

function AboveLog({ log, children }: { log: string; children: ReactNode }) {
  const t = useTranslations('preview');
  return (
    <div className="flex min-h-0 flex-1 flex-col gap-3 p-3">
      <div role="status">{children}</div>
      <LogView label={t('log')} text={log} isTall />
    </div>
  );
}

function useFailureText() {
  const t = useTranslations('preview.failure');
  return (failure: PreviewFailure) => {
    if (failure.cause === 'not_started') return t('notStarted');
    if (failure.cause === 'never_listened')
      return t('neverListened', { port: String(failure.port), minutes: limits.previewStartMinutes });
    if (failure.code === null) return t('killed');
    return t(failure.hadListened ? 'exited' : 'exitedEarly', { code: failure.code });
  };
}

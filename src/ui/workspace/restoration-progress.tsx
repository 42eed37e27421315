import { Circle, CircleCheck } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { type CheckoutStage, isSetupStage, type Restoration } from '@/domain/workspace';
import { api } from '@/store/api';
import { useSlotWait, waitingLook } from '../capacity/use-slot-wait';
import { busyLook, type Look, StatusIcon } from '../kit/badge';
import { Button } from '../kit/button';
import { useAction } from '../kit/use-action';
import { useHasRole } from '../shell/me';
import { SetupLog, useSetupLog } from './setup-log';

const looks: Partial<Record<CheckoutStage, Look>> = {
  waiting: { icon: Circle, tone: 'neutral' },
  ready: { icon: CircleCheck, tone: 'good' },
};

/** A pending restoration, stage by stage, as everyone with the task open sees it. */
export function RestorationProgress({ task, restoration }: { task: Task; restoration: Restoration }) {
  const t = useTranslations('workspace');
  const log = useSetupLog(task.id);
  const skip = useAction(() => api.workspace.skipSetup.mutate({ taskId: task.id }));
  const maySkip = useHasRole('member') && restoration.stages.some(({ stage }) => isSetupStage(stage));
  const wait = useSlotWait(({ workspaceId, purpose }) => workspaceId === task.workspace.id && purpose === 'setup');
  return (
    <div role="status" className="flex flex-col gap-2 py-2">
      <p>
        <span className="font-medium">{t(`operation.${restoration.operation}`)}</span>
        {restoration.startedBy && <span className="text-muted"> · {restoration.startedBy}</span>}
      </p>
      {restoration.stages.map(({ repositoryId, name, stage }) => {
        const ownWait = isSetupStage(stage) && wait;
        return (
          <p key={repositoryId} className="flex flex-wrap items-center gap-x-2">
            <StatusIcon {...(ownWait ? waitingLook : (looks[stage] ?? busyLook))} />
            <span className="truncate">{name}</span>
            <span className="text-muted">{ownWait || t(`stage.${stage}`)}</span>
          </p>
        );
      })}
      {restoration.operation !== 'restore_workspace' && <SetupLog text={log} />}
      {maySkip && (
        <Button busy={skip.busy} onClick={() => skip.run()} className="self-start">
          {t('skipSetup')}
        </Button>
      )}
    </div>
  );
}

import { Circle, CircleCheck } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { type CheckoutStage, isSetupStage, type Restoration } from '@/domain/workspace';
import { api } from '@/store/api';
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
  return (
    <div role="status" className="flex flex-col gap-2 py-2">
      <p>
        <span className="font-medium">{t(`operation.${restoration.operation}`)}</span>
        {restoration.startedBy && <span className="text-muted"> · {restoration.startedBy}</span>}
      </p>
      {restoration.stages.map(({ repositoryId, name, stage }) => (
        <p key={repositoryId} className="flex items-center gap-2">
          <StatusIcon {...(looks[stage] ?? busyLook)} />
          <span className="truncate">{name}</span>
          <span className="shrink-0 text-muted">{t(`stage.${stage}`)}</span>
        </p>
      ))}
      {restoration.operation !== 'restore_workspace' && <SetupLog text={log} />}
      {maySkip && (
        <Button busy={skip.busy} onClick={() => skip.run()} className="self-start">
          {t('skipSetup')}
        </Button>
      )}
    </div>
  );
}

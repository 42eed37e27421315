import { Globe, ShieldAlert, ShieldX } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { HostRequest } from '@/domain/sandbox';
import type { HostAnswerInput } from '@/domain/sandbox-input';
import { api } from '@/store/api';
import { type Look, StatusIcon } from '../kit/badge';
import { Button } from '../kit/button';
import { ConfirmDialog } from '../kit/confirm-dialog';
import { TimeAgo } from '../kit/time-ago';
import { useAction } from '../kit/use-action';
import { TaskLink } from '../needs-you/task-link';
import { useHasRole } from '../shell/me';
import { useTask } from '../task/use-task';
import { isLocal } from './is-local';

const looks: Record<HostRequest['status'], Look> = {
  asking: { icon: Globe, tone: 'warn' },
  unanswered: { icon: Globe, tone: 'warn' },
  not_public: { icon: ShieldAlert, tone: 'warn' },
  not_listed: { icon: ShieldX, tone: 'neutral' },
  declined: { icon: ShieldX, tone: 'neutral' },
};

/** A host that a sandbox wanted, with an owner's ways to answer. */
export function HostRequestRow({ request }: { request: HostRequest }) {
  const t = useTranslations('sandbox.requests');
  const { destination, status, taskId, requestedAt } = request;
  const isOwner = useHasRole('owner');
  return (
    <li aria-label={destination} className="flex gap-x-4 gap-y-2.5 px-4 py-3 max-md:flex-col md:items-center">
      <div className="min-w-0 flex-1">
        <p className="flex items-center gap-1.5 text-muted text-xs">
          <StatusIcon {...looks[status]} className="size-3.5" />
          <span>
            {t(`status.${status}`)} · <TimeAgo at={requestedAt} />
          </span>
        </p>
        <p className="wrap-anywhere mt-0.5 font-medium font-mono">{destination}</p>
        {taskId && <RequestingTask taskId={taskId} />}
      </div>
      {isOwner && <Answers request={request} />}
      {!isOwner && status === 'asking' && <p className="text-muted text-xs">{t('ownerAnswers')}</p>}
    </li>
  );
}

function RequestingTask({ taskId }: { taskId: string }) {
  const { task } = useTask(taskId);
  if (!task) return null;
  return (
    <div className="pointer-coarse:-my-2 flex text-accent *:font-normal">
      <TaskLink taskId={taskId} panel="chat" title={task.title} />
    </div>
  );
}

function Answers({ request }: { request: HostRequest }) {
  const t = useTranslations('sandbox.requests');
  const { destination, status } = request;
  const local = isLocal(request);
  const [isWarning, setIsWarning] = useState(false);
  const send = (answer: HostAnswerInput['answer']) => api.sandbox.answer.mutate({ destination, answer });
  const answer = useAction(send);
  const refusal = status === 'asking' ? 'decline' : 'dismiss';
  return (
    <div className="flex shrink-0 gap-2 max-md:*:flex-1">
      <Button
        variant={status === 'asking' ? 'primary' : 'secondary'}
        busy={answer.args?.[0] === 'allow'}
        onClick={() => (local === 'no' ? answer.run('allow') : setIsWarning(true))}
      >
        {t(local === 'no' ? 'allow' : 'allowWithWarning')}
      </Button>
      <Button busy={answer.args?.[0] === refusal} onClick={() => answer.run(refusal)}>
        {t(refusal)}
      </Button>
      {isWarning && (
        <ConfirmDialog
          title={t('warningTitle', { destination })}
          description={t('warning', { local })}
          submitLabel={t('allowAnyway')}
          onConfirm={() => send('allow')}
          onClose={() => setIsWarning(false)}
        />
      )}
    </div>
  );
}

import clsx from 'clsx';
import { Reply, RotateCcw } from 'lucide-react';
import Link from 'next/link';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { AttentionKind } from '@/domain/attention';
import { awaitsAllowance } from '@/domain/intake';
import { pickSession } from '@/domain/session';
import { isActive, type Task } from '@/domain/task';
import { limitWaitOf } from '@/domain/usage-limit';
import { api, keyed } from '@/store/api';
import { AllowanceActions } from '../intake/allowance-actions';
import { BringInButton } from '../intake/bring-in-button';
import { Button, buttonClass } from '../kit/button';
import { NoteDialog } from '../kit/note-dialog';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { useSendOnce } from '../kit/use-send-once';
import { SendFailureButton } from '../proof/send-failure-button';
import PendingMoveActions from '../task/pending-move-actions';
import { type PanelName, showPanel } from '../task/shown-panel';
import { useTaskCommand } from '../task/task-menu';
import { LimitActions } from '../usage-limits/limit-actions';

/** It waits on a check, a finding or a move, and not on a failed step or a blocker that its agent named. */
export const isAboutProof = ({ blocker }: Task, kind: AttentionKind) =>
  kind === 'failed_check' || (kind === 'blocker' && blocker === null);

/** What most likely gets the task going again. */
export function AttentionActions({ task, kind }: { task: Task; kind: AttentionKind }) {
  const t = useTranslations();
  const taskId = task.id;
  const session = pickSession(task.sessions);
  const [isReplying, setIsReplying] = useState(false);
  const restart = useAction(() => api.chat.restart.mutate(keyed({ taskId, sessionId: session?.id })));
  const command = useTaskCommand(taskId);
  const sendOnce = useSendOnce(`reply ${taskId}`);

  const pull = isActive(task.state) ? task.provesPull : null;
  if (pull && awaitsAllowance(pull)) return <AllowanceActions taskId={taskId} pull={pull} />;
  if (pull?.problem) return <BringInButton taskId={taskId} label={t('common.retry')} />;
  const limited = limitWaitOf(task);
  if (limited?.wait.status === 'offered') return <LimitActions taskId={taskId} {...limited} />;
  const failedIn = kind === 'failed_step' && task.failure?.of;
  if (failedIn === 'attempt' || failedIn === 'run') {
    return (
      <PanelLink
        taskId={taskId}
        panel={failedIn === 'attempt' ? 'proof' : null}
        label={t(`needsYou.open.${failedIn}`)}
      />
    );
  }
  if (!isActive(task.state)) {
    return (
      <Button icon={RotateCcw} busy={command.busy} onClick={() => command.run('reopen')}>
        {t('task.command.reopen')}
      </Button>
    );
  }
  if (isAboutProof(task, kind)) {
    return (
      <>
        {(kind === 'blocker' || pull) && task.proof.findings > 0 && (
          <PanelLink taskId={taskId} panel="proof" label={t('needsYou.review')} />
        )}
        {task.pendingMove ? <PendingMoveActions task={task} /> : <SendFailureButton task={task} />}
      </>
    );
  }
  if (!session) return null;
  if (session.state === 'failed' || session.state === 'cancelled') {
    return (
      <Button variant="primary" icon={RotateCcw} busy={restart.busy} onClick={() => restart.run()}>
        {t('chat.restart')}
      </Button>
    );
  }
  return (
    <>
      <Button variant="primary" icon={Reply} onClick={() => setIsReplying(true)}>
        {t('gate.reply')}
      </Button>
      {isReplying && (
        <NoteDialog
          title={t('gate.replyTitle')}
          description={task.blocker ?? task.title}
          label={t('gate.message')}
          submitLabel={t('gate.replyAction')}
          onSave={async (text) => {
            await sendOnce((requestKey) => api.chat.send.mutate({ taskId, sessionId: session.id, text, requestKey }));
            toast.success(t('gate.sent'));
          }}
          onClose={() => setIsReplying(false)}
        />
      )}
    </>
  );
}

function PanelLink({ taskId, panel, label }: { taskId: string; panel: PanelName | null; label: string }) {
  return (
    <Link
      href={`/tasks/${taskId}`}
      prefetch={false}
      onClick={() => {
        if (panel) showPanel(taskId, panel);
      }}
      className={clsx(buttonClass('secondary'), 'px-3 max-md:grow')}
    >
      {label}
    </Link>
  );
}

import { ChevronDown, ChevronUp } from 'lucide-react';
import { Suspense, useState } from 'react';
import { useTranslations } from 'use-intl';
import { awaitsAllowance } from '@/domain/intake';
import { isActive, type Task } from '@/domain/task';
import { type LimitWait, limitWaitOf } from '@/domain/usage-limit';
import { completingStep, offersMove } from '@/domain/workflow';
import { AllowanceActions } from '../intake/allowance-actions';
import { BringInButton } from '../intake/bring-in-button';
import { Button } from '../kit/button';
import { Loading } from '../kit/feedback';
import { onDemand } from '../kit/on-demand';
import { withReceiptMessages } from '../proof/receipt-messages';
import { SendFailureButton } from '../proof/send-failure-button';
import { isRefused } from '../task/is-refused';
import { OverrideButton } from '../task/override-button';
import PendingMoveActions from '../task/pending-move-actions';
import { statusLooks } from '../task/task-status';
import { useWorkflowOf } from '../task/use-workflow-of';
import { verdictLooks } from '../task/verdict-badge';
import { LimitActions } from '../usage-limits/limit-actions';
import { useLimitTitle } from '../usage-limits/use-limit-title';
import { PanelLink } from './panel-link';
import { ReplyButton } from './reply-button';
import { RowFrame, type RowProps, Summary } from './row-frame';

const OpenFindings = onDemand(() => withReceiptMessages(import('./open-findings')));

/** What went wrong, and the next step if somebody recorded one. */
function Problem({ item: { attention }, text }: Pick<RowProps, 'item'> & { text?: string | null }) {
  const t = useTranslations('needsYou');
  const { summary, next_step: step, owner } = attention ?? {};
  return (
    <>
      <Summary>{text ?? summary}</Summary>
      {step && owner && <p className="wrap-anywhere line-clamp-3">{t('nextStep', { step, owner })}</p>}
    </>
  );
}

export function FailureRow(row: RowProps) {
  const t = useTranslations();
  const { item, task } = row;
  const failedIn = task.failure?.of ?? 'chat';
  const panel = failedIn === 'attempt' ? 'proof' : 'chat';
  return (
    <RowFrame
      {...row}
      look={statusLooks.failed}
      cause={t('status.failed')}
      panel={panel}
      summary={<Problem item={item} text={task.failure?.summary} />}
      actions={
        failedIn === 'chat' ? (
          <ReplyButton task={task} variant="primary" />
        ) : (
          <PanelLink taskId={task.id} panel={panel} label={t(`needsYou.open.${failedIn}`)} />
        )
      }
    />
  );
}

export function LimitRow(row: RowProps) {
  const t = useTranslations('status');
  const limited = limitWaitOf(row.task);
  if (!limited) return null;
  return (
    <RowFrame
      {...row}
      look={statusLooks.waiting_for_limit}
      cause={t('waiting_for_limit')}
      summary={<LimitSummary wait={limited.wait} />}
      actions={<LimitActions taskId={row.task.id} {...limited} />}
    />
  );
}

/** The stored summary cannot know the reader's time zone. */
function LimitSummary({ wait }: { wait: LimitWait }) {
  return <Summary>{useLimitTitle(wait)}</Summary>;
}

export function BlockerRow(row: RowProps) {
  const t = useTranslations('status');
  const { item, task } = row;
  return (
    <RowFrame
      {...row}
      look={statusLooks.blocked}
      cause={t('blocked')}
      summary={<Problem item={item} text={task.blocker} />}
      actions={<BlockerActions task={task} />}
    />
  );
}

function BlockerActions({ task }: { task: Task }) {
  const t = useTranslations('common');
  const pull = task.provesPull;
  if (pull && awaitsAllowance(pull)) return <AllowanceActions taskId={task.id} pull={pull} />;
  if (pull) return <BringInButton taskId={task.id} label={t('retry')} />;
  return <ReplyButton task={task} variant="primary" />;
}

export function FindingRow(row: RowProps) {
  const t = useTranslations();
  const { item, task } = row;
  const [isOpen, setIsOpen] = useState(false);
  const problem = task.proof.problem ?? 'finding';
  return (
    <RowFrame
      {...row}
      look={verdictLooks[problem]}
      cause={t(`axes.verdicts.${problem}`)}
      panel="proof"
      summary={<Problem item={item} />}
      actions={
        <>
          <Button icon={isOpen ? ChevronUp : ChevronDown} aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
            {t('needsYou.findings', { count: task.proof.findings })}
          </Button>
          <FindingActions task={task} />
        </>
      }
    >
      {isOpen && (
        <Suspense fallback={<Loading />}>
          <OpenFindings task={task} />
        </Suspense>
      )}
    </RowFrame>
  );
}

function FindingActions({ task }: { task: Task }) {
  const workflow = useWorkflowOf(task);
  if (isRefused(task)) return <PendingMoveActions task={task} />;
  const step = workflow && completingStep(workflow);
  const mayOverride = step && offersMove(workflow, task.stepId, step) && isActive(task.state) && !task.provesPull;
  return (
    <>
      {mayOverride && <OverrideButton task={task} step={step} />}
      <SendFailureButton task={task} />
    </>
  );
}

import clsx from 'clsx';
import { ArrowRight, Play } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { Receipt } from '@/domain/receipt';
import { isActive, type Task } from '@/domain/task';
import { isVerifiedVerdict } from '@/domain/verdict';
import { completesTask, offersMove } from '@/domain/workflow';
import { api, keyed } from '@/store/api';
import { rememberTasks } from '@/store/runtime-store';
import { StatusIcon } from '../kit/badge';
import { Button, buttonClass } from '../kit/button';
import { Link } from '../kit/link';
import { TimeAgo } from '../kit/time-ago';
import { toneWash } from '../kit/tone';
import { useAction } from '../kit/use-action';
import { useMoveTask } from '../task/use-move-task';
import { useWorkflowOf } from '../task/use-workflow-of';
import { verdictLooks } from '../task/verdict-badge';
import { ContradictedClaim } from './contradicted-claim';
import { ExportButtons } from './export-buttons';
import { TestGroups } from './test-names';
import { useVerdictText } from './use-verdict-text';

export function Verdict({ task, receipt, mayAct }: { task: Task; receipt: Receipt; mayAct: boolean }) {
  const t = useTranslations('verdict');
  const { verdict, proof } = task;
  const { checks, decision } = receipt;
  const look = verdictLooks[verdict];
  const { title, hint } = useVerdictText(task);
  const run = useAction(async () => rememberTasks([await api.proof.run.mutate(keyed({ taskId: task.id }))]));
  const mayRun = mayAct && checks.some(({ check }) => check.kind !== 'external');
  const mayComplete =
    mayAct && isVerifiedVerdict(verdict) && isActive(task.state) && !task.pendingMove && !task.entrantOfId;
  const needsSetUp =
    verdict === 'could_not_run' && (proof.errorCause === 'set_up' || proof.errorCause === 'missing_program');
  return (
    <section
      aria-label={t('label')}
      className={clsx('flex flex-col gap-3 rounded-xl p-3.5 transition-colors', toneWash[look.tone])}
    >
      <div className="grid grid-cols-[auto_1fr_auto] items-start gap-x-3">
        <span className="row-span-2 grid size-10 place-items-center rounded-full bg-surface shadow-card">
          <StatusIcon {...look} className="size-5.5" />
        </span>
        <h2 aria-live="polite" className="font-semibold text-[17px] leading-snug tracking-tight">
          {title}
        </h2>
        <ExportButtons task={task} />
        <p className="col-span-2 text-muted">{hint}</p>
      </div>
      {/* The receipt arrives a moment after the task. */}
      {receipt.verdict === verdict && (
        <TestGroups verdict={verdict} tests={receipt.tests} className="rounded-lg bg-surface px-3 py-2" />
      )}
      <ContradictedClaim evidence={receipt.evidence} />
      {decision && (
        <figure className="rounded-lg bg-surface px-3 py-2">
          {decision.kind === 'override' && (
            <blockquote className="wrap-anywhere mb-0.5 whitespace-pre-wrap">{decision.text}</blockquote>
          )}
          <figcaption className="wrap-anywhere text-muted text-xs">
            {t(`decided.${decision.kind}`, {
              name: decision.by?.name ?? '',
              channel: decision.by?.channel ?? 'browser',
            })}
            {' · '}
            <TimeAgo at={decision.at} />
          </figcaption>
        </figure>
      )}
      <div className="flex flex-wrap gap-2 empty:hidden max-md:*:grow">
        {mayComplete && <Complete task={task} />}
        {mayAct && needsSetUp && (
          <Link href="/settings" className={clsx(buttonClass('secondary'), 'px-3')}>
            {t('settings')}
          </Link>
        )}
        {mayRun && (
          <Button
            variant={verdict === 'stale' ? 'primary' : 'secondary'}
            icon={Play}
            busy={run.busy}
            disabled={verdict === 'checking'}
            onClick={() => run.run()}
          >
            {t('run')}
          </Button>
        )}
      </div>
    </section>
  );
}

function Complete({ task }: { task: Task }) {
  const t = useTranslations('hold');
  const workflow = useWorkflowOf(task);
  const move = useMoveTask();
  const step = workflow?.steps.find((each) => completesTask(workflow, each) && offersMove(workflow, task.stepId, each));
  return (
    step && (
      <Button variant="primary" icon={ArrowRight} busy={move.busy} onClick={() => move.run(task.id, step.id)}>
        <span className="max-w-48 truncate">{t('move', { step: step.name })}</span>
      </Button>
    )
  );
}

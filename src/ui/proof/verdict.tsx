import clsx from 'clsx';
import { ArrowRight, Download, History, PenLine, Play, ShieldOff } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { fails } from '@/domain/assessment';
import type { Receipt } from '@/domain/receipt';
import { isActive, type Task } from '@/domain/task';
import { verdictOf } from '@/domain/verdict';
import { completesTask, offersMove } from '@/domain/workflow';
import { api, keyed } from '@/store/api';
import { rememberTasks } from '@/store/runtime-store';
import { busyLook, type Look, StatusIcon } from '../kit/badge';
import { Button, IconButton } from '../kit/button';
import { TimeAgo } from '../kit/time-ago';
import { toast } from '../kit/toast';
import { toneWash } from '../kit/tone';
import { useAction } from '../kit/use-action';
import { outcomeLooks } from '../task/axes';
import { useMoveTask, useWorkflowOf } from '../task/use-move-task';
import { ContradictedClaim } from './contradicted-claim';
import { exportReceipt } from './export-receipt';

const looks = {
  ...outcomeLooks,
  earlier: { icon: History, tone: 'warn' },
  overridden: { icon: ShieldOff, tone: 'warn' },
  signedOff: { icon: PenLine, tone: 'neutral' },
  checking: busyLook,
  working: busyLook,
  fixing: outcomeLooks.finding,
  contradicted: outcomeLooks.finding,
  stale: { icon: History, tone: 'warn' },
  unchecked: outcomeLooks.unknown,
  unrun: outcomeLooks.unknown,
  partlyRun: outcomeLooks.unknown,
  failing: outcomeLooks.finding,
  failedSince: outcomeLooks.finding,
  verifiedEarlier: { icon: History, tone: 'warn' },
  passedSince: outcomeLooks.reported,
} satisfies Record<string, Look>;

export function Verdict({ task, receipt, mayAct }: { task: Task; receipt: Receipt; mayAct: boolean }) {
  const t = useTranslations('verdict');
  const { checks, findings, decision } = receipt;
  const verdict = verdictOf(receipt, task);
  const look = looks[verdict];
  const counts = {
    checks: checks.length,
    passed: checks.filter(({ status }) => status === 'passed').length,
    failed: checks.filter(fails).length,
    findings: findings.length,
  };
  const run = useAction(async () => rememberTasks([await api.proof.run.mutate(keyed({ taskId: task.id }))]));
  const save = useAction(() => exportReceipt(task.id).then(() => toast.success(t('exported'))));
  const mayRun = mayAct && checks.some(({ check }) => check.kind !== 'external');
  return (
    <section
      aria-label={t('label')}
      className={clsx('flex flex-col gap-3 rounded-xl p-3.5 transition-colors', toneWash[look.tone])}
    >
      <div className="flex items-start gap-3">
        <span className="grid size-10 shrink-0 place-items-center rounded-full bg-surface shadow-card">
          <StatusIcon {...look} className="size-5.5" />
        </span>
        <div aria-live="polite" className="min-w-0 flex-1">
          <h2 className="font-semibold text-[17px] leading-snug tracking-tight">{t(`title.${verdict}`)}</h2>
          <p className="text-muted">{t(`hint.${verdict}`, counts)}</p>
        </div>
        <IconButton icon={Download} label={t('export')} busy={save.busy} onClick={() => save.run()} className="-m-2" />
      </div>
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
        {mayAct && verdict === 'verified' && isActive(task.state) && !task.pendingMove && <Complete task={task} />}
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

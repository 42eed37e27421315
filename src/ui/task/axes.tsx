import {
  Ban,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  Hand,
  History,
  Hourglass,
  ListChecks,
  Lock,
  MessageSquareQuote,
  OctagonPause,
  PenLine,
  Repeat2,
  Shield,
  ShieldAlert,
  ShieldCheck,
  ShieldOff,
  TriangleAlert,
  Unplug,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslations } from 'use-intl';
import { type Control, type ShownExecution, shownExecution, type Task } from '@/domain/task';
import type { Verdict } from '@/domain/verdict';
import { Badge, busyLook, type Look, StatusIcon } from '../kit/badge';
import { isInConflict } from './delivery-facts';

const executionLooks: Record<ShownExecution, Look> = {
  none: { icon: CircleDashed, tone: 'neutral' },
  queued: { icon: Hourglass, tone: 'neutral' },
  running: busyLook,
  finished: { icon: CircleCheck, tone: 'neutral' },
  cancelled: { icon: Ban, tone: 'neutral' },
  failed: { icon: CircleAlert, tone: 'bad' },
  lost: { icon: Unplug, tone: 'warn' },
};

const failedLook: Look = { icon: ShieldAlert, tone: 'bad' };
const outdatedLook: Look = { icon: History, tone: 'warn' };
const unknownLook: Look = { icon: Shield, tone: 'neutral' };
const reportedLook: Look = { icon: MessageSquareQuote, tone: 'neutral' };

export const verdictLooks: Record<Verdict, Look> = {
  proven: { icon: ShieldCheck, tone: 'good' },
  verified: { icon: ShieldCheck, tone: 'good' },
  flaky: { icon: Repeat2, tone: 'warn' },
  tests_failed: failedLook,
  check_failed: failedLook,
  old_tests_fail: failedLook,
  tests_missing: failedLook,
  finding: failedLook,
  could_not_run: { icon: TriangleAlert, tone: 'warn' },
  checking: busyLook,
  working: unknownLook,
  blocked: { icon: OctagonPause, tone: 'warn' },
  stale: outdatedLook,
  reported: reportedLook,
  no_checks: unknownLook,
  unchecked: unknownLook,
  partly_checked: unknownLook,
  overridden: { icon: ShieldOff, tone: 'warn' },
  signed_off: { icon: PenLine, tone: 'neutral' },
  earlier_files: outdatedLook,
  earlier_checks: outdatedLook,
  passed_since: reportedLook,
};

const controlLooks: Record<Control, Look> = {
  ready: { icon: CircleCheck, tone: 'neutral' },
  awaiting_approval: { icon: Hand, tone: 'warn' },
  policy_hold: { icon: Lock, tone: 'warn' },
  control_failure: { icon: TriangleAlert, tone: 'bad' },
};

/** Nothing is known yet, or the task's status says the same. */
const quietVerdicts: Verdict[] = ['checking', 'working', 'blocked', 'no_checks', 'unchecked', 'partly_checked'];

export const isQuiet = (verdict: Verdict) => quietVerdicts.includes(verdict);

/** Proven work that conflicts is not ready, so its verdict loses its green. */
function verdictLookOf({ verdict, delivery }: Task): Look {
  const look = verdictLooks[verdict];
  return look.tone === 'good' && delivery.some(isInConflict) ? { ...look, tone: 'neutral' } : look;
}

export function VerdictBadge({ verdict }: { verdict: Verdict }) {
  return <Badge {...verdictLooks[verdict]}>{useTranslations('axes')(`verdicts.${verdict}`)}</Badge>;
}

/**
 * The verdict and control badges of a card, where they say something. The card's status already shows the execution.
 */
export function AxisBadges({ task }: { task: Task }) {
  const t = useTranslations('axes');
  const { verdict, control, proof } = task;
  return (
    <>
      {!isQuiet(verdict) && <Badge {...verdictLookOf(task)}>{t(`verdicts.${verdict}`)}</Badge>}
      {isQuiet(verdict) && proof.checks > 0 && (
        <Badge icon={ListChecks} tone="neutral">
          <CheckCount task={task} />
        </Badge>
      )}
      {control !== 'ready' && <Badge {...controlLooks[control]}>{t(`controls.${control}`)}</Badge>}
    </>
  );
}

function CheckCount({ task: { proof } }: { task: Task }) {
  const t = useTranslations('axes');
  const { passed, checks } = proof;
  const label = t('checks', { passed, checks });
  return (
    <span role="img" aria-label={label} title={label} className="font-normal tabular-nums">
      {`${passed}/${checks}`}
    </span>
  );
}

/** Execution, outcome and control, side by side, because an agent that finished has not necessarily succeeded. */
export function AxesBar({ task, children }: { task: Task; children?: ReactNode }) {
  const t = useTranslations();
  const execution = shownExecution(task);
  const axes = [
    { name: 'execution', look: executionLooks[execution], word: t(`task.executions.${execution}`) },
    { name: 'outcome', look: verdictLookOf(task), word: t(`axes.verdicts.${task.verdict}`) },
    { name: 'control', look: controlLooks[task.control], word: t(`axes.controls.${task.control}`) },
  ] as const;
  // No agent runs for someone else's pull request.
  const shownAxes = axes.filter(({ name }) => name !== 'execution' || !task.provesPull);
  return (
    <section
      aria-label={t('axes.title')}
      className="flex shrink-0 items-center gap-x-4 gap-y-1 border-b bg-canvas px-4 py-1.5 text-xs md:min-h-9 md:flex-wrap"
    >
      <dl className="flex min-w-0 flex-1 gap-x-3 max-md:justify-between md:flex-auto md:gap-x-7">
        {shownAxes.map(({ name, look, word }) => (
          <div key={name} className="flex min-w-0 gap-x-2 max-md:flex-col">
            <dt className="text-muted max-md:text-[11px]">{t(`axes.${name}`)}</dt>
            <dd className="flex items-center gap-1 font-medium">
              <StatusIcon {...look} className="size-3.5" />
              <span className="truncate">{word}</span>
              {name === 'outcome' && task.verdict === 'partly_checked' && <CheckCount task={task} />}
            </dd>
          </div>
        ))}
      </dl>
      {children}
    </section>
  );
}

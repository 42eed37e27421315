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
  Shield,
  ShieldAlert,
  ShieldCheck,
  TriangleAlert,
  Unplug,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslations } from 'use-intl';
import { type Control, type Outcome, type ShownExecution, shownExecution, type Task } from '@/domain/task';
import { Badge, busyLook, type Look, StatusIcon } from '../kit/badge';

const executionLooks: Record<ShownExecution, Look> = {
  none: { icon: CircleDashed, tone: 'neutral' },
  queued: { icon: Hourglass, tone: 'neutral' },
  running: busyLook,
  finished: { icon: CircleCheck, tone: 'neutral' },
  cancelled: { icon: Ban, tone: 'neutral' },
  failed: { icon: CircleAlert, tone: 'bad' },
  lost: { icon: Unplug, tone: 'warn' },
};

export const outcomeLooks: Record<Outcome, Look> = {
  unknown: { icon: Shield, tone: 'neutral' },
  reported: { icon: MessageSquareQuote, tone: 'neutral' },
  verified: { icon: ShieldCheck, tone: 'good' },
  finding: { icon: ShieldAlert, tone: 'bad' },
  blocked: { icon: OctagonPause, tone: 'warn' },
};

const controlLooks: Record<Control, Look> = {
  ready: { icon: CircleCheck, tone: 'neutral' },
  awaiting_approval: { icon: Hand, tone: 'warn' },
  policy_hold: { icon: Lock, tone: 'warn' },
  control_failure: { icon: TriangleAlert, tone: 'bad' },
};

/** A completed task keeps the outcome that the gate gave it, although its checks may no longer bear that out. */
export function shownOutcome({ outcome, proof }: Task) {
  const isOutdated =
    outcome === 'verified' && (proof.checks === 0 || proof.passed < proof.checks || proof.findings > 0);
  return isOutdated
    ? ({ look: { icon: History, tone: 'warn' }, key: 'verifiedEarlier' } as const)
    : ({ look: outcomeLooks[outcome], key: `outcomes.${outcome}` } as const);
}

/**
 * The outcome and control badges of a card, where they say something. The card's status already shows the execution.
 */
export function AxisBadges({ task }: { task: Task }) {
  const t = useTranslations('axes');
  const { outcome, control, proof } = task;
  const shown = shownOutcome(task);
  return (
    <>
      {outcome !== 'unknown' && outcome !== 'blocked' ? (
        <Badge {...shown.look}>
          {t(shown.key)} <CheckCount task={task} />
        </Badge>
      ) : (
        proof.checks > 0 && (
          <Badge icon={ListChecks} tone="neutral">
            <CheckCount task={task} />
          </Badge>
        )
      )}
      {control !== 'ready' && <Badge {...controlLooks[control]}>{t(`controls.${control}`)}</Badge>}
    </>
  );
}

function CheckCount({ task: { proof } }: { task: Task }) {
  const t = useTranslations('axes');
  const { passed, checks } = proof;
  if (checks === 0) return null;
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
  const outcome = shownOutcome(task);
  const axes = [
    { name: 'execution', look: executionLooks[execution], word: t(`details.executions.${execution}`) },
    { name: 'outcome', look: outcome.look, word: t(`axes.${outcome.key}`) },
    { name: 'control', look: controlLooks[task.control], word: t(`axes.controls.${task.control}`) },
  ] as const;
  return (
    <section
      aria-label={t('axes.title')}
      className="flex shrink-0 items-center gap-4 border-b bg-canvas px-4 py-1.5 text-xs"
    >
      <dl className="flex min-w-0 flex-1 gap-x-3 max-md:justify-between md:gap-x-7">
        {axes.map(({ name, look, word }) => (
          <div key={name} className="flex min-w-0 gap-x-2 max-md:flex-col">
            <dt className="text-muted max-md:text-[11px]">{t(`axes.${name}`)}</dt>
            <dd className="flex items-center gap-1 font-medium">
              <StatusIcon {...look} className="size-3.5" />
              <span className="truncate">{word}</span> {name === 'outcome' && <CheckCount task={task} />}
            </dd>
          </div>
        ))}
      </dl>
      {children}
    </section>
  );
}

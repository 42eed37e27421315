import {
  History,
  ListChecks,
  MessageSquareQuote,
  OctagonPause,
  PenLine,
  Repeat2,
  Shield,
  ShieldAlert,
  ShieldCheck,
  ShieldOff,
  TriangleAlert,
} from 'lucide-react';
import { useTranslations } from 'use-intl';
import { awaitsWinner } from '@/domain/race-summary';
import type { Task } from '@/domain/task';
import type { Verdict } from '@/domain/verdict';
import { Badge, busyLook, type Look } from '../kit/badge';
import { isInConflict } from './delivery-facts';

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

/** Nothing is known yet, or the task's status says the same. */
const quietVerdicts: Verdict[] = ['checking', 'working', 'blocked', 'no_checks', 'unchecked', 'partly_checked'];

export const isQuiet = (verdict: Verdict) => quietVerdicts.includes(verdict);

/** Proven work that conflicts is not ready, so its verdict loses its green. */
export function verdictLookOf({ verdict, delivery }: Task): Look {
  const look = verdictLooks[verdict];
  return look.tone === 'good' && delivery.some(isInConflict) ? { ...look, tone: 'neutral' } : look;
}

export function VerdictBadge({ verdict }: { verdict: Verdict }) {
  return <Badge {...verdictLooks[verdict]}>{useTranslations('axes')(`verdicts.${verdict}`)}</Badge>;
}

/** A task's verdict where it says something, and until then how many of its checks have passed. */
export function ProofBadge({ task }: { task: Task }) {
  const t = useTranslations('axes');
  const { passed, checks } = task.proof;
  if (!hasProofBadge(task)) return null;
  if (!isQuiet(task.verdict)) return <Badge {...verdictLookOf(task)}>{t(`verdicts.${task.verdict}`)}</Badge>;
  const label = t('checks', { passed, checks });
  return (
    <Badge icon={ListChecks} tone="neutral">
      <span role="img" aria-label={label} title={label} className="font-normal tabular-nums">
        {t('checksShort', { passed, checks })}
      </span>
    </Badge>
  );
}

/** Until a race has a winner, its checks run on its entrants, and never on its own task. */
export const hasProofBadge = (task: Task) => !awaitsWinner(task) && (!isQuiet(task.verdict) || task.proof.checks > 0);

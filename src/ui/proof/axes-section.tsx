import {
  Ban,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  Hand,
  Hourglass,
  Lock,
  TriangleAlert,
  Unplug,
} from 'lucide-react';
import { useTranslations } from 'use-intl';
import { type Control, type ShownExecution, shownExecution, type Task } from '@/domain/task';
import { busyLook, type Look, StatusIcon } from '../kit/badge';
import { verdictLookOf } from '../task/verdict-badge';

const executionLooks: Record<ShownExecution, Look> = {
  none: { icon: CircleDashed, tone: 'neutral' },
  queued: { icon: Hourglass, tone: 'neutral' },
  running: busyLook,
  finished: { icon: CircleCheck, tone: 'neutral' },
  cancelled: { icon: Ban, tone: 'neutral' },
  failed: { icon: CircleAlert, tone: 'bad' },
  lost: { icon: Unplug, tone: 'warn' },
};

const controlLooks: Record<Control, Look> = {
  ready: { icon: CircleCheck, tone: 'neutral' },
  awaiting_approval: { icon: Hand, tone: 'warn' },
  policy_hold: { icon: Lock, tone: 'warn' },
  control_failure: { icon: TriangleAlert, tone: 'bad' },
};

/** Execution, outcome and control, side by side, because an agent that finished has not necessarily succeeded. */
export function AxesSection({ task }: { task: Task }) {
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
    <section aria-label={t('axes.title')} className="p-4">
      <dl className="flex flex-wrap gap-x-8 gap-y-3">
        {shownAxes.map(({ name, look, word }) => (
          <div key={name}>
            <dt className="mb-1 font-medium text-muted text-xs">{t(`axes.${name}`)}</dt>
            <dd className="flex items-center gap-1.5">
              <StatusIcon {...look} className="size-3.5" /> {word}
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

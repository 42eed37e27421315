import clsx from 'clsx';
import { ChevronRight, MessageSquareQuote } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { type Evidence, ofKind } from '@/domain/evidence';
import { StatusIcon } from '../kit/badge';
import { toneText } from '../kit/tone';
import { checkLooks } from './check-looks';
import { contradictions, isRunOf } from './claims';

/** The latest claim that did not hold, beside what Taskproof saw then and has seen since. */
export function ContradictedClaim({ evidence }: { evidence: Evidence[] }) {
  const t = useTranslations('story');
  const [first] = contradictions(evidence);
  if (!first) return null;
  const { claim, run } = first;
  const latest = ofKind(evidence, 'check').find((result) => isRunOf(claim, result));
  const steps = [
    { name: 'claimed', look: { icon: MessageSquareQuote, tone: 'neutral' }, status: 'passed' },
    { name: 'observed', look: checkLooks.failed, status: run.status },
    ...(latest?.status === 'passed' ? [{ name: 'later', look: checkLooks.passed, status: 'passed' } as const] : []),
  ] as const;
  return (
    <ol aria-label={t('label', { name: claim.name })} className="flex">
      {steps.map(({ name, look, status }) => (
        <li key={name} className="group flex min-w-0 flex-auto items-center">
          <ChevronRight className="size-3.5 text-muted group-first:hidden" />
          <div
            className={clsx(
              'min-w-0 flex-1 rounded-lg border px-1.5 py-1.5 md:px-2.5',
              name === 'claimed' ? 'border-muted/60 border-dashed' : 'border-transparent bg-surface shadow-card',
            )}
          >
            <p className="truncate text-[11px] text-muted">{t(name)}</p>
            <p className={clsx('flex items-center gap-1 font-medium text-[13px]', toneText[look.tone])}>
              <StatusIcon {...look} className="size-3.5" /> {t('status', { status })}
            </p>
          </div>
        </li>
      ))}
    </ol>
  );
}

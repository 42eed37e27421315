import clsx from 'clsx';
import { ChevronRight, CircleCheck, CirclePlay } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { StepOutline } from '@/domain/workflow-file';

/** A workflow's steps at a glance. */
export function StepStrip({ steps }: { steps: StepOutline[] }) {
  const t = useTranslations('workflows');
  return (
    <ol aria-label={t('steps')} className="flex flex-wrap gap-y-1.5 text-xs md:gap-x-0.5">
      {steps.map(({ name, starts, completes }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: names can repeat, and a step holds no state
        <li key={index} className="flex max-w-full items-center md:gap-0.5">
          <span
            className={clsx(
              'flex h-6 min-w-0 items-center gap-1 rounded-md px-1.5 font-medium md:px-2',
              completes ? 'bg-good-wash text-good' : 'bg-wash',
            )}
          >
            {starts && <CirclePlay role="img" aria-label={t('starts')} className="-ml-0.5 size-3.5 text-accent" />}
            {completes && <CircleCheck role="img" aria-label={t('completes')} className="-ml-0.5 size-3.5" />}
            <span className="truncate">{name}</span>
          </span>
          {index < steps.length - 1 && <ChevronRight className="size-3 text-muted" />}
        </li>
      ))}
    </ol>
  );
}

export function Completion({ steps }: { steps: StepOutline[] }) {
  const t = useTranslations('workflows');
  const last = steps.at(-1);
  return <span>{last?.completes ? t('completedBy', { step: last.name }) : t('neverCompletes')}</span>;
}

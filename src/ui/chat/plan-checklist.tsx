import clsx from 'clsx';
import { Circle, CircleCheck, CircleDot, ListChecks } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { MessageOf } from '@/domain/message';
import { StatusIcon } from '../kit/badge';

const entryLooks = {
  pending: { icon: Circle, tone: 'neutral' },
  in_progress: { icon: CircleDot, tone: 'accent' },
  completed: { icon: CircleCheck, tone: 'good' },
} as const;

export function PlanChecklist({ message: { body } }: { message: MessageOf<'plan'> }) {
  const t = useTranslations('chat');
  const done = body.entries.filter(({ status }) => status === 'completed').length;
  return (
    <div className="py-1.5">
      <section className="rounded-lg border px-3 py-2.5">
        <h3 className="mb-1.5 flex items-center gap-2 font-medium text-muted text-xs">
          <ListChecks /> {t('plan', { done, total: body.entries.length })}
        </h3>
        <ol className="flex flex-col gap-1">
          {body.entries.map(({ text, status }, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a plan is replaced whole, and its entries have no ids
            <li key={index} className={clsx('wrap-anywhere flex gap-2', status === 'completed' && 'text-muted')}>
              <StatusIcon {...entryLooks[status]} className="mt-0.5 pointer-coarse:mt-1" />
              {text}
            </li>
          ))}
        </ol>
      </section>
    </div>
  );
}

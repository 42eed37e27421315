import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { StatusIcon } from '../kit/badge';
import VerdictNote from '../proof/verdict-note';
import { markLooks } from '../task/delivery-badges';
import { isInConflict } from '../task/delivery-facts';

/** The verdict, and beside it any conflict, so that proven work which cannot be merged does not read as ready. */
export function ReadinessNote({ task }: { task: Task }) {
  const t = useTranslations('branch');
  return (
    <>
      <VerdictNote task={task} />
      {task.delivery.some(isInConflict) && (
        <p className="flex gap-2.5 rounded-lg bg-warn-wash px-3 py-2.5">
          <StatusIcon {...markLooks.conflicts} className="mt-0.5 pointer-coarse:mt-1" />
          {t('conflictNote')}
        </p>
      )}
    </>
  );
}

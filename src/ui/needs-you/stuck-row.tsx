import { Link2Off } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { Dependency } from '@/domain/task';
import { api, keyed } from '@/store/api';
import { rememberTasks } from '@/store/runtime-store';
import { Button } from '../kit/button';
import { useAction } from '../kit/use-action';
import { RowFrame, type RowProps, Summary } from './row-frame';

/** Its state alone would not tell that it was archived. */
const fateOf = ({ task }: Dependency) =>
  task?.state === 'failed' || task?.state === 'cancelled' ? task.state : task ? 'archived' : 'deleted';

export function StuckRow(row: RowProps) {
  const t = useTranslations('needsYou');
  const { taskId, stuckOn = [] } = row.item;
  const stopWaiting = useAction(async () => {
    for (const { id: dependencyId } of stuckOn) {
      rememberTasks([await api.tasks.removeDependency.mutate(keyed({ taskId, dependencyId }))]);
    }
  });
  return (
    <RowFrame
      {...row}
      look={{ icon: Link2Off, tone: 'warn' }}
      cause={t('cause.stuck')}
      panel="details"
      summary={stuckOn.map((dependency) => (
        <Summary key={dependency.id}>
          {t(`stuckOn.${fateOf(dependency)}`, { title: dependency.task?.title ?? '' })}
        </Summary>
      ))}
      actions={
        <Button variant="primary" busy={stopWaiting.busy} onClick={() => stopWaiting.run()}>
          {t('stopWaiting', { count: stuckOn.length })}
        </Button>
      }
    />
  );
}

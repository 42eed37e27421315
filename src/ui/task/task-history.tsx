import { PenLine } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { HistoryEntry } from '@/domain/task';
import type { Activity } from '@/domain/team';
import { Badge } from '../kit/badge';
import { TimeAgo } from '../kit/time-ago';

/** A task's moves and what people did to it, newest first. */
export function TaskHistory({ history, activity }: { history: HistoryEntry[]; activity: Activity[] }) {
  const entries = [...history, ...activity].sort((a, b) => b.at.localeCompare(a.at));
  return (
    <ol className="flex flex-col gap-2.5">
      {entries.map((entry) => (
        <li key={'id' in entry ? entry.id : entry.at + entry.step + entry.state} className="flex items-baseline gap-3">
          <span className="wrap-anywhere flex min-w-0 flex-1 flex-wrap items-center gap-x-2">
            {'id' in entry ? <ActivityText {...entry} /> : <MoveText {...entry} />}
          </span>
          <TimeAgo at={entry.at} className="shrink-0 text-muted text-xs" />
        </li>
      ))}
    </ol>
  );
}

function MoveText({ step, state, by, channel, signOff }: HistoryEntry) {
  const t = useTranslations('details');
  const taskText = useTranslations('task');
  return (
    <>
      <span className="font-medium">
        {state === 'failed' || state === 'cancelled' || state === 'blocked' ? taskText(`states.${state}`) : step}
      </span>
      <span className="text-muted">
        {by === null ? t('byWorkflow') : t('byPerson', { name: by, channel: channel ?? 'browser' })}
      </span>
      {signOff && (
        <Badge icon={PenLine} tone="good">
          {t('signedOff')}
        </Badge>
      )}
    </>
  );
}

function ActivityText({ action, subject, by }: Activity) {
  const t = useTranslations('activity');
  return (
    <>
      <span>{t(action, { name: by, subject })}</span>
      {subject && action !== 'assigned' && <q className="text-muted">{subject}</q>}
    </>
  );
}

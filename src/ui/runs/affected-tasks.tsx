import { CalendarClock } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { Link } from '../kit/link';

/** The scheduled tasks that need an agent which is about to be disabled or removed. */
export function AffectedTasks({ tasks }: { tasks: { id: string; title: string }[] }) {
  const t = useTranslations('agentRuns');
  return (
    <div className="rounded-lg bg-warn-wash px-3 py-2.5">
      <p className="font-medium">{t('affected', { count: tasks.length })}</p>
      <ul>
        {tasks.map(({ id, title }) => (
          <li key={id}>
            <Link href={`/tasks/${id}`} className="target wrap-anywhere mt-1 flex items-center gap-2 hover:underline">
              <CalendarClock className="text-warn" /> {title}
            </Link>
          </li>
        ))}
      </ul>
    </div>
  );
}

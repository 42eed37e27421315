import type { Task } from '@/domain/task';
import { QueryFallback } from '../kit/feedback';
import { FindingList } from '../proof/findings-section';
import { useReceipt } from '../proof/use-receipt';
import { useHasRole } from '../shell/me';

export default function OpenFindings({ task }: { task: Task }) {
  const query = useReceipt(task);
  const mayAct = useHasRole('member');
  return (
    <div className="mt-2.5 rounded-xl border bg-raised p-3 shadow-card">
      {query.data ? <FindingList task={task} receipt={query.data} mayAct={mayAct} /> : <QueryFallback query={query} />}
    </div>
  );
}

import { RotateCw } from 'lucide-react';
import { api, keyed } from '@/store/api';
import { rememberTasks } from '@/store/runtime-store';
import { Button } from '../kit/button';
import { useAction } from '../kit/use-action';
import { useHasRole } from '../shell/me';

/** Has the pull request's last commit checked out and proven anew. */
export function BringInButton({ taskId, label }: { taskId: string; label: string }) {
  const again = useAction(async () => rememberTasks([await api.intake.bringInAgain.mutate(keyed({ taskId }))]));
  if (!useHasRole('member')) return null;
  return (
    <Button icon={RotateCw} busy={again.busy} onClick={() => again.run()}>
      {label}
    </Button>
  );
}

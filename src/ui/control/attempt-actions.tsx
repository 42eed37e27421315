import { useQueryClient } from '@tanstack/react-query';
import { Check, type LucideIcon, Play, RotateCcw, ShieldQuestion, X } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { Attempt } from '@/domain/control';
import { api, keyed } from '@/store/api';
import { Button } from '../kit/button';
import { ErrorNote } from '../kit/feedback';
import { useAction } from '../kit/use-action';
import { useHasRole } from '../shell/me';

type Target = { id: string; expectedRevision: number; requestKey: string };

const actions = {
  requestApproval: { icon: ShieldQuestion, send: (target) => api.control.requestApproval.mutate(target) },
  approve: { icon: Check, send: (target) => api.control.decideApproval.mutate({ ...target, decision: 'approve' }) },
  reject: { icon: X, send: (target) => api.control.decideApproval.mutate({ ...target, decision: 'reject' }) },
  launch: { icon: Play, send: (target) => api.control.launch.mutate(target) },
  retry: { icon: RotateCcw, send: (target) => api.control.retry.mutate(target) },
  cancel: { icon: undefined, send: (target) => api.control.cancel.mutate(target) },
} satisfies Record<string, { icon: LucideIcon | undefined; send(target: Target): Promise<Attempt> }>;
type ActionName = keyof typeof actions;

/** The actions to offer, with the likeliest first. */
function offered({ stage, approvalState }: Attempt, canRetry: boolean): ActionName[] {
  if (stage === 'ended') return canRetry ? ['retry'] : [];
  if (stage !== 'planned') return stage === 'running' ? ['cancel'] : [];
  if (approvalState === 'requested') return ['approve', 'reject'];
  if (approvalState === 'rejected') return ['retry', 'cancel'];
  return [approvalState === 'needed' ? 'requestApproval' : 'launch', 'cancel'];
}

export function AttemptActions({ attempt, canRetry = false }: { attempt: Attempt; canRetry?: boolean }) {
  const t = useTranslations('contracts');
  const queries = useQueryClient();
  const send = (name: ActionName) =>
    actions[name]
      .send(keyed({ id: attempt.id, expectedRevision: attempt.revision }))
      // Busy until the new state is on screen, so that no tap meets the old buttons.
      .finally(() => queries.invalidateQueries({ queryKey: ['control'] }));
  const action = useAction(send, { inline: true });
  // A launch can wait long for the workspace's set-up, and Cancel must work meanwhile.
  const cancel = useAction(send, { inline: true });
  const actionOf = (name: ActionName) => (name === 'cancel' ? cancel : action);
  const names = offered(attempt, canRetry);
  if (!useHasRole('member') || names.length === 0) return null;

  function variantOf(name: ActionName, index: number) {
    if (attempt.stage !== 'planned' || name === 'reject') return 'secondary';
    return index === 0 ? 'primary' : 'ghost';
  }

  return (
    <>
      <ErrorNote error={cancel.error ?? action.error} />
      <div className="flex flex-wrap gap-2 max-md:*:grow">
        {names.map((name, index) => (
          <Button
            key={name}
            variant={variantOf(name, index)}
            icon={actions[name].icon}
            busy={actionOf(name).args?.[0] === name}
            disabled={actionOf(name).busy || cancel.busy}
            onClick={() => actionOf(name).run(name)}
          >
            {t(name)}
          </Button>
        ))}
      </div>
    </>
  );
}

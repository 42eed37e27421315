import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { SessionSummary } from '@/domain/task';
import { api, keyed } from '@/store/api';
import { useRuntime } from '@/store/runtime-store';
import { FormDialog } from '../kit/form-dialog';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { AgentField } from '../task/agent-field';

interface SwitchAgentDialogProps {
  taskId: string;
  session: SessionSummary;
  onClose(): void;
}

export function SwitchAgentDialog({ taskId, session, onClose }: SwitchAgentDialogProps) {
  const t = useTranslations('usageLimit');
  const agents = useRuntime(({ project }) => project.agents);
  const suggested = agents.find(
    ({ id, kind, state }) => id !== session.agentId && kind !== 'demo' && state === 'ready',
  );
  const [agentId, setAgentId] = useState(suggested?.id ?? '');
  const start = useAction(
    async () => {
      await api.usageLimits.switchAgent.mutate(keyed({ taskId, sessionId: session.id, agentId }));
      toast.success(t('switched', { agent: agents.find(({ id }) => id === agentId)?.name ?? agentId }));
      onClose();
    },
    { inline: true },
  );
  return (
    <FormDialog
      title={t('switchTitle')}
      description={t('switchHint')}
      submitLabel={t('switchAction')}
      action={start}
      onSubmit={() => start.run()}
      onClose={onClose}
    >
      <AgentField value={agentId} onChange={setAgentId} />
    </FormDialog>
  );
}

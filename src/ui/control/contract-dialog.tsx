import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { type BudgetName, budgetNames } from '@/domain/budget';
import { type MutationMode, mutationModes } from '@/domain/control';
import { limits } from '@/domain/limits';
import type { Task } from '@/domain/task';
import { api, keyed } from '@/store/api';
import { useRuntime } from '@/store/runtime-store';
import { ErrorNote } from '../kit/feedback';
import { Field, type FormText, Input, Textarea } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { Select } from '../kit/select';
import { useAction } from '../kit/use-action';
import { useGo } from '../shell/use-go';
import { showPanel } from '../task/shown-panel';

const inputs: Record<BudgetName, { min: number; step?: number; max?: number; defaultValue?: number; required?: true }> =
  {
    turns: { min: 1 },
    toolCalls: { min: 0 },
    tokens: { min: 1 },
    costUsd: { min: 0.01, step: 0.01 },
    wallClockSeconds: {
      min: 1,
      max: limits.longestAttemptSeconds / 60,
      defaultValue: limits.usualAttemptSeconds / 60,
      required: true,
    },
  };

export default function ContractDialog({ task, onClose }: { task: Task; onClose(): void }) {
  const t = useTranslations('contracts');
  const go = useGo();
  const registry = useQuery({
    queryKey: ['control', 'registry', task.id],
    queryFn: () => api.control.status.query({ taskId: task.id, limit: 1 }),
    gcTime: 0,
  });
  const { agents: commands = [], workspaces = [] } = registry.data ?? {};
  const profiles = useRuntime(({ project }) => project.agents);
  const agents = [
    ...profiles.filter(
      ({ id, state }) => state !== 'missing' && state !== 'disabled' && !commands.some((one) => one.id === id),
    ),
    ...commands.map(({ id, name }) => ({ id, name: t('planDialog.command', { name }) })),
  ];
  const [wantedId, setWantedId] = useState(task.agentId);
  const agentId = (agents.find(({ id }) => id === wantedId) ?? agents[0])?.id ?? '';
  const [mode, setMode] = useState<MutationMode>('read_only');
  const isCommand = commands.some(({ id }) => id === agentId);
  const plan = useAction(
    async (text: FormText) => {
      const given = budgetNames.filter((name) => text(name) !== '');
      const budget = Object.fromEntries(
        given.map((name) => [name, Number(text(name)) * (name === 'wallClockSeconds' ? 60 : 1)]),
      );
      const terms = { objective: text('objective'), agentId, workspaceId: text('workspaceId') || undefined, budget };
      await api.control.plan.mutate(keyed({ ...terms, taskId: task.id, envelope: { mutation_mode: mode } }));
      showPanel(task.id, 'proof');
      onClose();
      go(`/tasks/${task.id}`);
    },
    { inline: true },
  );
  return (
    <FormDialog
      title={t('planDialog.title')}
      description={t('planDialog.description')}
      submitLabel={t('planDialog.submit')}
      action={plan}
      onSubmit={plan.run}
      onClose={onClose}
    >
      <ErrorNote error={registry.error} />
      <Field label={t('planDialog.objective')}>
        <Textarea required name="objective" rows={3} maxLength={limits.promptCharacters} />
      </Field>
      <div className="grid gap-4 md:grid-cols-2">
        <Field label={t('planDialog.agent')} hint={isCommand ? t('planDialog.commandBudgets') : undefined}>
          <Select required value={agentId} onChange={(event) => setWantedId(event.target.value)}>
            {agents.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </Select>
        </Field>
        <Field label={t('planDialog.mode')} hint={t(`planDialog.modeHint.${mode}`)}>
          <Select value={mode} onChange={(event) => setMode(event.target.value as MutationMode)}>
            {mutationModes.map((one) => (
              <option key={one} value={one}>
                {t(`mode.${one}`)}
              </option>
            ))}
          </Select>
        </Field>
      </div>
      {workspaces.length > 0 && (
        <Field label={t('planDialog.workspace')}>
          <Select name="workspaceId">
            <option value="">{t('ownWorkspace')}</option>
            {workspaces.map(({ id }) => (
              <option key={id}>{id}</option>
            ))}
          </Select>
        </Field>
      )}
      <div className="grid grid-cols-3 gap-3 md:grid-cols-5">
        {budgetNames
          .filter((name) => !isCommand || name === 'wallClockSeconds')
          .map((name) => (
            <Field key={name} label={t(`planDialog.budget.${name}`)}>
              <Input
                type="number"
                name={name}
                placeholder={inputs[name].required ? undefined : t('planDialog.noLimit')}
                {...inputs[name]}
              />
            </Field>
          ))}
      </div>
    </FormDialog>
  );
}

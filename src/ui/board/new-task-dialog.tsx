import { useQuery } from '@tanstack/react-query';
import { useRouter } from 'next/navigation';
import { useId } from 'react';
import { toast } from 'sonner';
import { useTranslations } from 'use-intl';
import { limits } from '@/domain/limits';
import { startIndex } from '@/domain/workflow';
import { api } from '@/store/api';
import { useDraft } from '@/store/drafts';
import { rememberTasks, useRuntime } from '@/store/runtime-store';
import { Field, Input, Select, Textarea } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { useAction, useErrorText } from '../kit/use-action';
import { useDebounced } from '../kit/use-debounced';
import { AgentField, useUsualAgentId } from '../task/agent-field';

const TITLE_FROM_PROMPT = 80;

const emptyForm = { title: '', prompt: '', path: null as string | null, baseBranch: '', agentId: '', stepId: '' };

export default function NewTaskDialog({ onClose }: { onClose(): void }) {
  const t = useTranslations('newTask');
  const router = useRouter();
  const errorText = useErrorText();
  const listId = useId();
  const { fields, edit, clear, requestKey } = useDraft('new-task', emptyForm);
  const repositories = useRuntime((state) => state.project.repositories);
  const workflow = useRuntime((state) => state.project.workflows[0]);
  const usualAgentId = useUsualAgentId();

  const agentId = fields.agentId || usualAgentId;
  const path = fields.path ?? (repositories.length === 1 ? (repositories[0]?.path ?? '') : '');
  const startStepId = workflow?.steps[startIndex(workflow)]?.id;
  const stepId = fields.stepId || startStepId;
  const suggestedTitle = [...(fields.prompt.trim().split('\n')[0] ?? '')].slice(0, TITLE_FROM_PROMPT).join('');

  const typedPath = useDebounced(path.trim(), 400);
  const repository = useQuery({
    queryKey: ['repository', typedPath],
    queryFn: () => api.project.inspectRepository.query({ path: typedPath }),
    enabled: typedPath !== '',
  });
  const otherBranches = repository.data?.branches.filter((name) => name !== repository.data.currentBranch) ?? [];

  const create = useAction(
    async () => {
      const task = await api.tasks.create.mutate({
        title: fields.title.trim() || suggestedTitle,
        prompt: fields.prompt,
        repositories: [{ path: path.trim(), baseBranch: fields.baseBranch || undefined }],
        agentId,
        step: stepId,
        requestKey,
      });
      rememberTasks([task]);
      clear(requestKey);
      onClose();
      if (stepId === startStepId) router.push(`/tasks/${task.id}`);
      else toast.success(t('added', { step: task.step }));
    },
    { inline: true },
  );

  return (
    <FormDialog
      title={t('title')}
      submitLabel={t(stepId === startStepId ? 'start' : 'add')}
      action={create}
      onSubmit={() => create.run()}
      onClose={onClose}
    >
      <Field label={t('prompt')}>
        <Textarea
          required
          rows={5}
          placeholder={t('promptPlaceholder')}
          value={fields.prompt}
          onChange={(event) => edit({ prompt: event.target.value })}
        />
      </Field>
      <Field label={t('name')}>
        <Input
          maxLength={limits.titleCharacters}
          placeholder={suggestedTitle || t('namePlaceholder')}
          value={fields.title}
          onChange={(event) => edit({ title: event.target.value })}
        />
      </Field>
      <div className="grid gap-4 md:grid-cols-[2fr_1fr]">
        <Field
          label={t('repository')}
          hint={
            repository.error && !create.error ? (
              <span className="text-bad">{errorText(repository.error)}</span>
            ) : (
              t('repositoryHint')
            )
          }
        >
          <Input
            required
            list={listId}
            autoCapitalize="off"
            spellCheck={false}
            placeholder={t('repositoryPlaceholder')}
            value={path}
            onChange={(event) => edit({ path: event.target.value, baseBranch: '' })}
          />
        </Field>
        <Field label={t('base')}>
          <Select
            disabled={!repository.data}
            value={fields.baseBranch}
            onChange={(event) => edit({ baseBranch: event.target.value })}
          >
            <option value="">{repository.data?.currentBranch}</option>
            {otherBranches.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
        </Field>
        <AgentField value={agentId} onChange={(id) => edit({ agentId: id })} />
        <Field label={t('step')}>
          <Select value={stepId} onChange={(event) => edit({ stepId: event.target.value })}>
            {workflow?.steps.slice(0, startIndex(workflow) + 1).map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </Select>
        </Field>
      </div>
      <datalist id={listId}>
        {repositories.map(({ id, path: known }) => (
          <option key={id} value={known} />
        ))}
      </datalist>
    </FormDialog>
  );
}

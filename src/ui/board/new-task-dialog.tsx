import { useRouter } from 'next/navigation';
import { useRef } from 'react';
import { useTranslations } from 'use-intl';
import { AppError } from '@/domain/error';
import { firstLine } from '@/domain/first-line';
import { limits } from '@/domain/limits';
import type { Task } from '@/domain/task';
import { startIndex } from '@/domain/workflow';
import { api } from '@/store/api';
import { useProjectDraft } from '@/store/drafts';
import { rememberTasks, useRuntime } from '@/store/runtime-store';
import { Field, Input, nonEmptyLines, Select, Textarea } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { useSendOnce } from '../kit/use-send-once';
import { argvOf } from '../proof/command-line';
import { RepositoryOffers } from '../proposal/repository-offers';
import { AgentField, useUsualAgentId } from '../task/agent-field';
import { showOnBoard, useBoardWorkflow } from './board-workflow';
import { CheckFields } from './check-fields';
import { newTaskForm } from './new-task-form';
import { type RepositoryChoice, RepositoryFields } from './repository-fields';

const relations = {
  from: (id: string) => ({ fromTaskId: id }),
  after: (id: string) => ({ after: [id] }),
  subtask: (id: string) => ({ parentId: id, fromTaskId: id }),
  borrow: (id: string) => ({ parentId: id, borrow: true }),
};
type Relation = keyof typeof relations;

const emptyForm = {
  title: '',
  prompt: '',
  repositories: null as RepositoryChoice[] | null,
  relation: null as Relation | null,
  agentId: '',
  workflowId: '',
  stepId: '',
  checkLines: '',
  fixAttempts: 0,
};

const putCaretAtEnd = (field: HTMLTextAreaElement | null) =>
  field?.setSelectionRange(field.value.length, field.value.length);

export default function NewTaskDialog({
  origin,
  asSubtask,
  onClose,
}: {
  origin?: Task;
  asSubtask?: boolean;
  onClose(): void;
}) {
  const t = useTranslations('newTask');
  const checkForm = useTranslations('checkForm');
  const router = useRouter();
  const formName = newTaskForm(origin);
  const { fields, edit, clear, requestKey } = useProjectDraft(formName, emptyForm);
  const sendOnce = useSendOnce(formName);
  const repositories = useRuntime((state) => state.project.repositories);
  const workflows = useRuntime((state) => state.project.workflows);
  const onBoard = useBoardWorkflow();
  const workflow = workflows.find(({ id }) => id === (fields.workflowId || origin?.workflowId)) ?? onBoard;
  const relation = fields.relation ?? (asSubtask ? 'subtask' : 'from');
  const usualAgentId = useUsualAgentId();

  const agentId = fields.agentId || origin?.agentId || usualAgentId;
  const onlyKnown = repositories.length === 1 ? repositories[0] : undefined;
  const choices = fields.repositories ?? [{ key: 0, path: onlyKnown?.path ?? '', baseBranch: '' }];
  const startStepId = workflow?.steps[startIndex(workflow)]?.id;
  const stepId = workflow?.steps.find(({ id }) => id === fields.stepId)?.id ?? startStepId;
  const suggestedTitle = firstLine(fields.prompt);

  function workspaceFields() {
    if (origin) return relations[relation](origin.id);
    return {
      repositories: choices.map(({ path, baseBranch }) => ({ path: path.trim(), baseBranch: baseBranch || undefined })),
    };
  }

  const repositoryIds = (
    origin?.repositories ??
    repositories.filter(({ path }) => choices.some((choice) => `${choice.path.trim()}/`.startsWith(`${path}/`)))
  ).map(({ id }) => id);

  function checkOf(line: string) {
    const argv = argvOf(line);
    if (!argv) throw new AppError('validation', checkForm('unclosedQuote'));
    return { kind: 'command' as const, name: firstLine(line), argv };
  }

  const acceptances = useRef<Promise<unknown>[]>([]);
  const noteAcceptance = (answer: Promise<unknown>) => acceptances.current.push(answer);

  const create = useAction(
    async () => {
      // The task's workspace must get a set-up that was accepted a moment ago.
      await Promise.allSettled(acceptances.current);
      const input = {
        title: fields.title.trim() || suggestedTitle,
        prompt: fields.prompt,
        ...workspaceFields(),
        checks: nonEmptyLines(fields.checkLines).map(checkOf),
        fixAttempts: fields.fixAttempts,
        agentId,
        workflow: workflow?.id,
        step: stepId,
      };
      const task = await sendOnce((key) => api.tasks.create.mutate({ ...input, requestKey: key }));
      rememberTasks([task]);
      showOnBoard(task.workflowId);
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
      submitLabel={t(stepId === startStepId && relation !== 'after' ? 'start' : 'add')}
      action={create}
      onSubmit={() => create.run()}
      onClose={onClose}
    >
      <Field label={t('prompt')}>
        <Textarea
          required
          ref={putCaretAtEnd}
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
      {origin ? (
        <Field label={t('relation')} hint={t('origin', { title: origin.title })}>
          <Select value={relation} onChange={(event) => edit({ relation: event.target.value as Relation })}>
            {(Object.keys(relations) as Relation[]).map((choice) => (
              <option key={choice} value={choice}>
                {t(`relations.${choice}`)}
              </option>
            ))}
          </Select>
        </Field>
      ) : (
        <RepositoryFields
          choices={choices}
          onChange={(changed) => edit({ repositories: changed })}
          onAccept={noteAcceptance}
        />
      )}
      {repositories
        .filter(({ id }) => origin && repositoryIds.includes(id))
        .map(({ path }) => (
          <RepositoryOffers key={path} root={path} onAccept={noteAcceptance} />
        ))}
      <CheckFields
        checkLines={fields.checkLines}
        fixAttempts={fields.fixAttempts}
        repositoryIds={repositoryIds}
        onChange={edit}
      />
      {workflows.length > 1 && (
        <Field label={t('workflow')}>
          <Select value={workflow?.id} onChange={(event) => edit({ workflowId: event.target.value })}>
            {workflows.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </Select>
        </Field>
      )}
      <div className="grid gap-4 md:grid-cols-[2fr_1fr]">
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
    </FormDialog>
  );
}

import { useRouter } from 'next/navigation';
import { useRef } from 'react';
import { useTranslations } from 'use-intl';
import { AppError } from '@/domain/error';
import { firstLine } from '@/domain/first-line';
import { limits } from '@/domain/limits';
import type { Task } from '@/domain/task';
import { startIndex } from '@/domain/workflow';
import { api } from '@/store/api';
import { clearDraft, editDraft, readDraft, useDraftPart, useProjectDraftName } from '@/store/drafts';
import { rememberTasks, useRuntime } from '@/store/runtime-store';
import { OpeningComposer, openingFields, openingInput } from '../chat/opening-composer';
import type { FileSource } from '../chat/suggestions';
import { useUploads } from '../chat/use-uploads';
import { Field, Input, nonEmptyLines, Select } from '../kit/field';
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
  ...openingFields,
};

/** The prompt is left to the fields that show it, so that typing it does not render the whole form. */
const withoutPrompt = ({ prompt: _prompt, ...fields }: typeof emptyForm) => fields;

function filesOfRepositories(chosen: { path: string; baseBranch?: string }[]): FileSource | null {
  const repositories = chosen.filter(({ path }) => path !== '');
  if (repositories.length === 0) return null;
  return { key: repositories, find: (query) => api.project.findFiles.query({ repositories, query }) };
}

function TitleField({ draft }: { draft: string }) {
  const t = useTranslations('newTask');
  const title = useDraftPart(draft, emptyForm, (fields) => fields.title);
  const suggested = useDraftPart(draft, emptyForm, ({ prompt }) => firstLine(prompt));
  return (
    <Field label={t('name')}>
      <Input
        maxLength={limits.titleCharacters}
        placeholder={suggested || t('namePlaceholder')}
        value={title}
        onChange={(event) => editDraft(draft, emptyForm, { title: event.target.value })}
      />
    </Field>
  );
}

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
  const draft = useProjectDraftName(formName);
  const fields = useDraftPart(draft, emptyForm, withoutPrompt);
  const edit = (change: Partial<typeof emptyForm>) => editDraft(draft, emptyForm, change);
  const uploads = useUploads(draft);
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
  const chosenRepositories = choices.map(({ path, baseBranch }) => ({
    path: path.trim(),
    baseBranch: baseBranch || undefined,
  }));

  const repositoryIds = (
    origin?.repositories ??
    repositories.filter(({ path }) => choices.some((choice) => `${choice.path.trim()}/`.startsWith(`${path}/`)))
  ).map(({ id }) => id);

  const inherited = repositories.filter(({ id }) => origin && repositoryIds.includes(id));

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
      if (!(await uploads.finish())) return;
      const { fields: written, requestKey } = readDraft(draft, emptyForm);
      const input = {
        title: written.title.trim() || firstLine(written.prompt),
        prompt: written.prompt,
        ...openingInput(written, agentId),
        ...(origin ? relations[relation](origin.id) : { repositories: chosenRepositories }),
        checks: nonEmptyLines(fields.checkLines).map(checkOf),
        fixAttempts: fields.fixAttempts,
        agentId,
        workflow: workflow?.id,
        step: stepId,
      };
      const task = await sendOnce((key) => api.tasks.create.mutate({ ...input, requestKey: key }));
      rememberTasks([task]);
      showOnBoard(task.workflowId);
      clearDraft(draft, requestKey);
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
      <OpeningComposer
        required
        label={t('prompt')}
        placeholder={t('promptPlaceholder')}
        place={{ draft, field: 'prompt' }}
        agentId={agentId}
        files={filesOfRepositories(origin ? inherited.map(({ path }) => ({ path })) : chosenRepositories)}
        uploads={uploads}
      />
      <div className="grid gap-4 md:grid-cols-2">
        <AgentField value={agentId} onChange={(id) => edit({ agentId: id })} />
        <TitleField draft={draft} />
      </div>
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
      {inherited.map(({ path }) => (
        <RepositoryOffers key={path} root={path} onAccept={noteAcceptance} />
      ))}
      <CheckFields
        checkLines={fields.checkLines}
        fixAttempts={fields.fixAttempts}
        repositoryIds={repositoryIds}
        onChange={edit}
      />
      <div className="grid gap-4 md:grid-cols-2">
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

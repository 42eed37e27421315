import { useQueries } from '@tanstack/react-query';
import clsx from 'clsx';
import { useRouter } from 'next/navigation';
import { type ClipboardEvent, useRef } from 'react';
import { useTranslations } from 'use-intl';
import { firstLine } from '@/domain/first-line';
import { findIssueAddress } from '@/domain/issue-link';
import { limits } from '@/domain/limits';
import type { Task } from '@/domain/task';
import { startIndex } from '@/domain/workflow';
import { api } from '@/store/api';
import { clearDraft, editDraft, readDraft, useDraftPart, useProjectDraftName } from '@/store/drafts';
import { rememberTasks, useRuntime } from '@/store/runtime-store';
import { OpeningComposer, openingFields, openingInput } from '../chat/opening-composer';
import type { FileSource } from '../chat/suggestions';
import { useUploads } from '../chat/use-uploads';
import { ChosenIssue } from '../intake/chosen-issue';
import { IssueBaseField, TypedLinkNote } from '../intake/issue-fields';
import { IssuePicker } from '../intake/issue-picker';
import { useIssuePreview } from '../intake/use-issue-preview';
import { Field, Input, nonEmptyLines } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { refuseField } from '../kit/form-problems';
import { Select } from '../kit/select';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { useSendOnce } from '../kit/use-send-once';
import { argvOf } from '../proof/command-line';
import { RepositoryOffers } from '../proposal/repository-offers';
import { raceFields, raceInput } from '../race/form/race-draft';
import { RaceFields } from '../race/form/race-fields';
import { RunnerLabelField } from '../runners/runner-label-field';
import { AgentField, useUsualAgentId } from '../task/agent-field';
import { showOnBoard, switchOpenBoard, useBoardWorkflow } from './board-workflow';
import { CheckFields, useInheritedChecks } from './check-fields';
import { newTaskForm } from './new-task-form';
import { type RepositoryChoice, RepositoryFields } from './repository-fields';
import { repositoryInspectionQuery } from './repository-inspection-query';

const relations = {
  from: (id: string) => ({ fromTaskId: id }),
  after: (id: string) => ({ after: [id] }),
  subtask: (id: string) => ({ parentId: id, fromTaskId: id }),
  borrow: (id: string) => ({ parentId: id, borrow: true }),
};
type Relation = keyof typeof relations;

/** `issueTitle` is null while it is the issue's own. */
const noIssue = { issueUrl: '', issueTitle: null as string | null, issueBase: '' };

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
  runnerLabel: '',
  ...noIssue,
  ...openingFields,
  ...raceFields,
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
    <Field label={t('name')} path="title">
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
  const intake = useTranslations('intake');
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
  const forges = useRuntime((state) => state.project.forges);
  const { issueUrl } = fields;
  const issue = useIssuePreview(issueUrl).data;
  const issueRepository = repositories.find(({ id }) => id === issue?.repositoryId);
  const isPull = (issue ?? findIssueAddress(issueUrl, forges))?.kind === 'pull';
  const isTaken = Boolean(issue?.task);
  const isFree = !origin && !issueUrl;
  const hasAgent = !isPull && !isTaken;
  const onlyKnown = repositories.length === 1 ? repositories[0] : undefined;
  const choices = fields.repositories ?? [{ key: 0, path: onlyKnown?.path ?? '', baseBranch: '' }];
  const startStepId = workflow?.steps[startIndex(workflow)]?.id;
  const stepId = workflow?.steps.find(({ id }) => id === fields.stepId)?.id ?? startStepId;
  const chosenRepositories = choices.map(({ path, baseBranch }) => ({
    path: path.trim(),
    baseBranch: baseBranch || undefined,
  }));

  // Only the server knows where `~` or a link leads. Each repository's row asks it, and this reads the answers.
  const inspections = useQueries({
    queries: chosenRepositories.map(({ path }) => ({ ...repositoryInspectionQuery(path), enabled: false })),
  });
  const chosenFolders = chosenRepositories.map(({ path }, index) => inspections[index]?.data?.root ?? path);
  const repositoryIds = (
    origin?.repositories ??
    (issueUrl ? repositories.filter((repository) => repository === issueRepository) : null) ??
    repositories.filter(({ path }) => chosenFolders.some((folder) => `${folder}/`.startsWith(`${path}/`)))
  ).map(({ id }) => id);

  const inheritedChecks = useInheritedChecks(repositoryIds);
  // Each entrant needs a workspace of its own.
  const mayRace = hasAgent && relation !== 'borrow';
  const isRace = mayRace && fields.rivals.length > 0;
  const hasRepository = origin ? repositoryIds.length > 0 : isFree && chosenRepositories.some(({ path }) => path);
  const isInContainer = repositories.some(
    ({ id, runsOn }) => repositoryIds.includes(id) && runsOn.kind === 'container',
  );
  const mayChooseRunner = hasRepository && !isInContainer && relation !== 'borrow';

  const chooseIssue = (url: string, change = {}) => edit({ ...noIssue, issueUrl: url, ...change });

  /** Into an empty description, the address of an issue stands for that issue. */
  function onPaste(event: ClipboardEvent) {
    const pasted = event.clipboardData.getData('text/plain').trim();
    const isEmpty = readDraft(draft, emptyForm).fields.prompt.trim() === '';
    if (!isFree || !isEmpty || !findIssueAddress(pasted, forges)) return;
    event.preventDefault();
    chooseIssue(pasted);
  }

  /** The repositories that the form does not choose, since another task or an issue gives them. */
  const given = repositories.filter(({ id }) => !isFree && repositoryIds.includes(id));

  function checkOf(line: string) {
    const argv = argvOf(line);
    if (!argv) throw refuseField('checks', checkForm('unclosedQuote'));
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
      const shared = {
        ...openingInput(written, agentId),
        checks: hasAgent ? nonEmptyLines(fields.checkLines).map(checkOf) : [],
        fixAttempts: fields.fixAttempts,
        agentId,
        workflow: workflow?.id,
        step: stepId,
        race: isRace ? raceInput(written) : undefined,
      };
      const takeIssue = (key: string) =>
        api.intake.take.mutate({
          ...shared,
          url: issueUrl,
          title: written.issueTitle?.trim() || undefined,
          instructions: written.prompt,
          baseBranch: written.issueBase || undefined,
          requestKey: key,
        });
      const createOwn = async (key: string) => {
        const created = await api.tasks.create.mutate({
          ...shared,
          title: written.title.trim() || firstLine(written.prompt),
          prompt: written.prompt,
          runnerLabel: (mayChooseRunner && written.runnerLabel) || undefined,
          ...(origin ? relations[relation](origin.id) : { repositories: chosenRepositories }),
          requestKey: key,
        });
        return { ...created, isNew: true };
      };
      const { isNew, ...task } = await sendOnce(issueUrl ? takeIssue : createOwn);
      rememberTasks([task]);
      showOnBoard(task.workflowId);
      // What was written for an agent, and went to none, stays in the draft.
      if (isNew && !isPull) clearDraft(draft, requestKey);
      else edit(noIssue);
      onClose();
      if (!isNew && !isTaken) toast.success(intake('alreadyTaken'));
      if (stepId === startStepId || !isNew || isPull) router.push(`/tasks/${task.id}`);
      else {
        switchOpenBoard(task.workflowId);
        toast.success(t('added', { step: task.step }));
      }
    },
    { inline: true },
  );

  function submitLabel() {
    if (isTaken) return intake('openTask');
    if (isPull) return intake('prove');
    if (stepId !== startStepId || relation === 'after') return t('add');
    return t(isRace ? 'startRace' : 'start');
  }

  const issueTitleField = (
    <Field label={t('name')} path="title">
      <Input
        maxLength={limits.titleCharacters}
        placeholder={issue?.title}
        value={fields.issueTitle ?? issue?.title ?? ''}
        onChange={(event) => edit({ issueTitle: event.target.value })}
      />
    </Field>
  );

  return (
    <FormDialog
      title={t('title')}
      submitLabel={submitLabel()}
      action={create}
      onSubmit={() => create.run()}
      onClose={onClose}
    >
      {issueUrl && <ChosenIssue url={issueUrl} onRemove={() => edit(noIssue)} />}
      {hasAgent && (
        <div onPaste={onPaste}>
          <OpeningComposer
            required={!issueUrl}
            label={issueUrl ? intake('instructions') : t('prompt')}
            placeholder={issueUrl ? intake('instructionsPlaceholder') : t('promptPlaceholder')}
            place={{ draft, field: 'prompt' }}
            agentId={agentId}
            files={filesOfRepositories(origin || issueUrl ? given.map(({ path }) => ({ path })) : chosenRepositories)}
            uploads={uploads}
          />
        </div>
      )}
      {isFree && <TypedLinkNote draft={draft} onPick={(url) => chooseIssue(url, { prompt: '' })} />}
      {isFree && <IssuePicker repositoryId={repositoryIds[0]} onPick={chooseIssue} />}
      {!isTaken && (
        <div className={clsx('grid gap-4', hasAgent && !isRace && 'md:grid-cols-2')}>
          {hasAgent && !isRace && <AgentField value={agentId} onChange={(id) => edit({ agentId: id })} />}
          {issueUrl ? issueTitleField : <TitleField draft={draft} />}
        </div>
      )}
      {mayRace && (
        <RaceFields
          draft={fields}
          first={{ agentId, settings: fields.settings[agentId] ?? {} }}
          hasChecks={fields.checkLines.trim() !== '' || inheritedChecks.length > 0}
          onChange={edit}
          onChangeFirst={(first) =>
            edit({ agentId: first.agentId, settings: { ...fields.settings, [first.agentId]: first.settings } })
          }
        />
      )}
      {origin && (
        <Field label={t('relation')} hint={t('origin', { title: origin.title })}>
          <Select value={relation} onChange={(event) => edit({ relation: event.target.value as Relation })}>
            {(Object.keys(relations) as Relation[]).map((choice) => (
              <option key={choice} value={choice}>
                {t(`relations.${choice}`)}
              </option>
            ))}
          </Select>
        </Field>
      )}
      {isFree && (
        <RepositoryFields
          choices={choices}
          onChange={(changed) => edit({ repositories: changed })}
          onAccept={noteAcceptance}
        />
      )}
      {hasAgent && issueRepository && (
        <IssueBaseField
          path={issueRepository.path}
          value={fields.issueBase}
          onChange={(issueBase) => edit({ issueBase })}
        />
      )}
      {!isTaken && given.map(({ path }) => <RepositoryOffers key={path} root={path} onAccept={noteAcceptance} />)}
      {hasAgent && (
        <CheckFields
          checkLines={fields.checkLines}
          fixAttempts={fields.fixAttempts}
          inherited={inheritedChecks}
          onChange={edit}
        />
      )}
      {mayChooseRunner && (
        <RunnerLabelField value={fields.runnerLabel} onChange={(runnerLabel) => edit({ runnerLabel })} />
      )}
      <div className="grid gap-4 empty:hidden md:grid-cols-2">
        {workflows.length > 1 && !isTaken && (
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
        {hasAgent && (
          <Field label={t('step')}>
            <Select value={stepId} onChange={(event) => edit({ stepId: event.target.value })}>
              {workflow?.steps.slice(0, startIndex(workflow) + 1).map(({ id, name }) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
            </Select>
          </Field>
        )}
      </div>
    </FormDialog>
  );
}

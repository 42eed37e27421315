import { useQueries } from '@tanstack/react-query';
import { findIssueAddress } from '@/domain/issue-link';
import type { Task } from '@/domain/task';
import { startIndex } from '@/domain/workflow';
import { editDraft, useDraftPart, useProjectDraftName } from '@/store/drafts';
import { useRuntime } from '@/store/runtime-store';
import { useIssuePreview } from '../intake/use-issue-preview';
import { useUsualAgentId } from '../task/agent-field';
import { useBoardWorkflow } from './board-workflow';
import { useInheritedChecks } from './check-fields';
import { emptyForm } from './new-task-draft';
import { newTaskForm } from './new-task-form';
import { repositoryInspectionQuery } from './repository-inspection-query';

/** The prompt is left to the fields that show it, so that typing it does not render the whole form. */
const withoutPrompt = ({ prompt: _prompt, ...fields }: typeof emptyForm) => fields;

export type NewTask = ReturnType<typeof useNewTask>;

/** The draft of a new task with its defaults filled in, and which of the form's choices apply to it. */
export function useNewTask(origin: Task | undefined, asSubtask = false) {
  const draft = useProjectDraftName(newTaskForm(origin));
  const fields = useDraftPart(draft, emptyForm, withoutPrompt);
  const edit = (change: Partial<typeof emptyForm>) => editDraft(draft, emptyForm, change);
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
  // The issue has a task already, which the form then only opens.
  const isTaken = Boolean(issue?.task);
  const choosesRepositories = !origin && !issueUrl;
  // A pull request is only proved, so it gets no agent.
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
  const hasRepository = origin
    ? repositoryIds.length > 0
    : Boolean(issueUrl) || chosenRepositories.some(({ path }) => path);
  const isInContainer = repositories.some(
    ({ id, runsOn }) => repositoryIds.includes(id) && runsOn.kind === 'container',
  );
  const mayChooseRunner = hasAgent && hasRepository && !isInContainer && relation !== 'borrow';

  /** The repositories that the form does not choose, since another task or an issue gives them. */
  const givenRepositories = repositories.filter(({ id }) => !choosesRepositories && repositoryIds.includes(id));

  return {
    origin,
    draft,
    fields,
    edit,
    workflows,
    workflow,
    stepId,
    startStepId,
    relation,
    agentId,
    forges,
    issueUrl,
    issue,
    issueRepository,
    choices,
    chosenRepositories,
    repositoryIds,
    givenRepositories,
    inheritedChecks,
    isPull,
    isTaken,
    choosesRepositories,
    hasAgent,
    mayRace,
    isRace,
    mayChooseRunner,
  };
}

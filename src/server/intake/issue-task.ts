import { newId } from '@/common/id';
import type { Mover } from '@/domain/access';
import type { TakeIssueInput } from '@/domain/intake-input';
import { promptOfIssue, titleOfIssue } from '@/domain/issue-text';
import { createTaskInput } from '@/domain/task-input';
import type { Host } from '@/host/host';
import { issues } from '../db/schema/issues';
import type { ForgeIssue } from '../forges/forge-client';
import type { Tx } from '../live/event-log';
import { createTask } from '../tasks/create-task';
import { lockProject } from '../team/projects';
import { findWorkflow, lockWorkflow } from '../workflows/workflows';
import type { Fetcher } from '../workspaces/fetcher';

export interface TargetRepository {
  id: string;
  path: string;
}

/** Two people, or a person and a poll, take turns here, so the second finds the task of the first. */
export async function lockIntake(tx: Tx, projectId: string, workflow: string | undefined) {
  const { id: workflowId } = await findWorkflow(tx.db, projectId, workflow);
  const locked = await lockWorkflow(tx, { projectId, workflowId });
  await lockProject(tx, projectId);
  return locked;
}

/** An issue's work starts from the forge's default branch, whatever a person has checked out on the server. */
export async function defaultBaseOf(
  { host, fetcher }: { host: Host; fetcher: Fetcher },
  projectId: string,
  repository: TargetRepository,
  defaultBranch: string,
) {
  const local = `refs/heads/${defaultBranch}`;
  const hasLocal = await host.repositories.commitOf(repository.path, local);
  return hasLocal ? local : fetcher.remoteRefOf(projectId, repository.id, defaultBranch);
}

interface IssuePlacement {
  root: string;
  repository: TargetRepository;
  baseRef: string;
  assigneeId?: string;
}

/** The caller holds `lockIntake`, and has found no task for the issue. */
export async function createIssueTask(
  tx: Tx,
  mover: Mover & { projectId: string },
  issue: ForgeIssue,
  choices: Partial<TakeIssueInput>,
  { root, repository, baseRef, assigneeId }: IssuePlacement,
) {
  const { number, url } = issue;
  const title = titleOfIssue(issue);
  const input = createTaskInput.parse({
    ...choices,
    title: choices.title ?? title,
    prompt: promptOfIssue(issue, choices.instructions),
  });
  const sources = [{ root: repository.path, baseRef }];
  const taskId = await createTask(tx, mover, input, { root, sources, assigneeId, issue: { number, url, title } });
  await tx.db
    .insert(issues)
    .values({ id: newId('issue'), projectId: mover.projectId, repositoryId: repository.id, number, url, taskId })
    .onConflictDoUpdate({ target: [issues.repositoryId, issues.number], set: { url, taskId } });
  return taskId;
}

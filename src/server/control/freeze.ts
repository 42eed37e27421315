import type { PlannedConditions, Terms } from '@/domain/control';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import type { FolderRef } from '@/host/host';
import { listAgentRows } from '../agents/agents';
import type { Programs } from '../agents/programs';
import type { Db } from '../db/database';
import { listChecks } from '../evidence/checks';
import type { TreeDeps } from '../proof/tree-state';
import type { TaskRow } from '../tasks/task-row';
import { findWorkspace, isMade, listCheckouts, workspaceRefOf } from '../workspaces/workspace-row';
import { registeredFolderRef } from './attempt-files';
import { findCommandAgent, findRegisteredWorkspace } from './registry';

/** The plain command with that id, else the ACP profile, as it now stands. */
export async function currentAgent(db: Db, projectId: string, id: string) {
  const command = await findCommandAgent(db, projectId, id);
  const profile = command ? undefined : (await listAgentRows(db, projectId)).find((row) => row.id === id);
  const found = command ?? profile;
  if (!found) return null;
  const { name, revision, argv, envNames } = found;
  const agent: PlannedConditions['agent'] = {
    id,
    name,
    revision,
    argv,
    envNames,
    kind: command ? 'command' : 'acp',
    model: profile?.model ?? null,
    mode: profile?.mode ?? null,
  };
  return { agent, kind: profile?.kind ?? 'custom' };
}

/** Reads what an attempt under these terms is bound to. It makes and starts nothing. */
export async function freeze(
  deps: TreeDeps & { programs: Programs },
  projectId: string,
  terms: Terms,
  task: TaskRow | null,
) {
  const { db, programs } = deps;
  const { agentId, workspaceId } = terms;
  const current = await currentAgent(db, projectId, agentId);
  if (!current) {
    throw new AppError(
      'not_found',
      phrase`There is no agent "${agentId}". Add it with "taskproof control register-agent" or "taskproof agent add".`,
    );
  }
  const root = workspaceId === null ? null : await rootOf(deps, projectId, workspaceId);
  const checks = task ? await listChecks(db, task) : [];
  return {
    agent: current.agent,
    root,
    launcher: 'local',
    checks: checks.map(({ id, name }) => ({ id, name })),
    git: await readGit(deps, projectId, root, task),
    variables: Object.keys(programs.environment({ kind: current.kind, envNames: current.agent.envNames })).sort(),
  } satisfies PlannedConditions;
}

async function rootOf({ db, host }: TreeDeps, projectId: string, id: string) {
  const { root } = (await findRegisteredWorkspace(db, projectId, id)) ?? {};
  if (!root)
    throw new AppError(
      'not_found',
      phrase`There is no workspace "${id}". Add it with "taskproof control register-workspace".`,
    );
  if (!(await host.repositories.realFolder(root)))
    throw new AppError(
      'precondition',
      phrase`The directory of workspace "${id}" is gone. Put it back, or register it anew.`,
    );
  return root;
}

/** Of each folder that an attempt works in, unless that is outside git, or before its first commit. */
export async function readGit(deps: TreeDeps, projectId: string, root: string | null, task: TaskRow | null) {
  const folders = await foldersOf(deps, projectId, root, task);
  const states = await Promise.all(folders.map((folder) => deps.host.files.gitState(folder)));
  return states.filter((state) => state !== null);
}

async function foldersOf(
  deps: TreeDeps,
  projectId: string,
  root: string | null,
  task: TaskRow | null,
): Promise<FolderRef[]> {
  const { db } = deps;
  if (root) return [{ workspace: await registeredFolderRef(db, projectId, root), path: root }];
  if (!task) return [];
  const { workspace } = await findWorkspace(db, { projectId, taskId: task.id });
  if (workspace.folder) return [{ workspace: workspaceRefOf(deps.root, workspace, []), path: workspace.folder }];
  return (await listCheckouts(db, workspace.id)).filter(isMade);
}

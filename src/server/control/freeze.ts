import type { Frozen, GitState, Terms } from '@/domain/control';
import { AppError } from '@/domain/error';
import { tryGit } from '@/host/git/git';
import { listAgentRows } from '../agents/agents';
import type { Programs } from '../agents/programs';
import type { Db } from '../db/database';
import { listChecks } from '../evidence/checks';
import type { TaskRow } from '../tasks/task-row';
import { findWorkspace, isMade, listCheckouts } from '../workspaces/workspace-row';
import { findCommandAgent, findRegisteredWorkspace, isDirectory } from './registry';

/** The plain command with that id, else the ACP profile, as it now stands. */
export async function currentAgent(db: Db, projectId: string, id: string) {
  const command = await findCommandAgent(db, projectId, id);
  const profile = command ? undefined : (await listAgentRows(db, projectId)).find((row) => row.id === id);
  const found = command ?? profile;
  if (!found) return null;
  const { name, revision, argv, envNames } = found;
  const agent: Frozen['agent'] = {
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
export async function freeze(db: Db, programs: Programs, projectId: string, terms: Terms, task: TaskRow | null) {
  const { agentId, workspaceId } = terms;
  const current = await currentAgent(db, projectId, agentId);
  if (!current) {
    throw new AppError(
      'not_found',
      `There is no agent "${agentId}". Add it with "taskproof control register-agent" or "taskproof agent add".`,
    );
  }
  const root = workspaceId === null ? null : await rootOf(db, projectId, workspaceId);
  const checks = task ? await listChecks(db, task) : [];
  return {
    agent: current.agent,
    root,
    launcher: 'local',
    checks: checks.map(({ id, name }) => ({ id, name })),
    git: await readGit(db, root, task),
    variables: Object.keys(programs.environment({ kind: current.kind, envNames: current.agent.envNames })).sort(),
  } satisfies Frozen;
}

async function rootOf(db: Db, projectId: string, id: string) {
  const { root } = (await findRegisteredWorkspace(db, projectId, id)) ?? {};
  if (!root)
    throw new AppError(
      'not_found',
      `There is no workspace "${id}". Add it with "taskproof control register-workspace".`,
    );
  if (!(await isDirectory(root)))
    throw new AppError('precondition', `The directory of workspace "${id}" is gone. Put it back, or register it anew.`);
  return root;
}

export async function readGit(db: Db, root: string | null, task: TaskRow | null) {
  const paths = root ? [root] : task ? await pathsOf(db, task) : [];
  return (await Promise.all(paths.map(gitStateOf))).filter((state) => state !== null);
}

async function pathsOf(db: Db, { projectId, id: taskId }: TaskRow) {
  const { workspace } = await findWorkspace(db, { projectId, taskId });
  if (workspace.folder) return [workspace.folder];
  return (await listCheckouts(db, workspace.id)).filter(isMade).map(({ path }) => path);
}

/** Null outside git, and before the first commit. */
async function gitStateOf(path: string): Promise<GitState | null> {
  if (!(await isDirectory(path))) return null;
  const { failed, stdout } = await tryGit(path, ['status', '--porcelain=v2', '--branch', '--', '.']);
  const commit = stdout.match(/^# branch\.oid (\w+)$/m)?.[1];
  if (failed || !commit) return null;
  const branch = stdout.match(/^# branch\.head ([^(].*)$/m)?.[1] ?? null;
  return { commit, branch, dirty: /^[^#\n]/m.test(stdout) };
}

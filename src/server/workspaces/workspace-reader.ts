import { basename, join, relative } from 'node:path';
import { and, eq } from 'drizzle-orm';
import { type Actor, requireRole } from '@/domain/access';
import { AppError } from '@/domain/error';
import { limits } from '@/domain/limits';
import type { Db } from '../db/database';
import { tasks } from '../db/schema';
import { changedFiles, fileChange, listFiles } from '../git/changes';
import { listCheckouts, requireCheckout, type Workspaces } from './workspaces';

const SUGGESTED_FILES = 8;

/** Reads a task's files and changes. It never starts an agent or makes a folder. */
export class WorkspaceReader {
  constructor(
    private readonly db: Db,
    private readonly workspaces: Workspaces,
  ) {}

  async changes(actor: Actor, { taskId, limit }: { taskId: string; limit: number }) {
    const { made } = await this.admit(actor, taskId);
    return Promise.all(
      made.map(async ({ repositoryId, name, path, baseBranch, baseCommit }) => {
        const files = await changedFiles(path, baseCommit);
        return { repositoryId, name, baseBranch, total: files.length, files: files.slice(0, limit) };
      }),
    );
  }

  async fileChange(actor: Actor, input: { taskId: string; repositoryId: string; path: string; whole: boolean }) {
    const { made } = await this.admit(actor, input.taskId);
    const checkout = made.find(({ repositoryId }) => repositoryId === input.repositoryId);
    if (!checkout) throw new AppError('not_found', 'That repository is not part of this task.');
    return fileChange(checkout.path, checkout.baseCommit, input.path, input.whole ? Infinity : limits.diffLines);
  }

  /** Paths as the agent sees them, best match first. */
  async findFiles(actor: Actor, { taskId, query }: { taskId: string; query: string }) {
    const { made, folder } = await this.admit(actor, taskId);
    const wanted = query.toLowerCase();
    const matches = await Promise.all(
      made.map(async ({ path }) => {
        const prefix = relative(folder, path);
        return (await listFiles(path))
          .map((file) => join(prefix, file))
          .filter((file) => file.toLowerCase().includes(wanted));
      }),
    );
    const rank = (file: string) => (basename(file).toLowerCase().startsWith(wanted) ? 0 : 1000) + file.length;
    return matches
      .flat()
      .sort((a, b) => rank(a) - rank(b))
      .slice(0, SUGGESTED_FILES);
  }

  private async admit(actor: Actor, taskId: string) {
    requireRole(actor, 'member');
    const [task] = await this.db
      .select({ workspaceId: tasks.workspaceId })
      .from(tasks)
      .where(and(eq(tasks.id, taskId), eq(tasks.projectId, actor.projectId)));
    if (!task) throw new AppError('not_found', `There is no task ${taskId}.`);
    const all = await listCheckouts(this.db, task.workspaceId);
    const made = all.flatMap(({ baseCommit, ...checkout }) => (baseCommit ? [{ ...checkout, baseCommit }] : []));
    await Promise.all(made.map(requireCheckout));
    return { made, folder: this.workspaces.workingFolder(task.workspaceId, all) };
  }
}

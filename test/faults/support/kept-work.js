import { expect } from 'vitest';
import { gitAs } from '../../forges/support/hosted-git.js';
import { chatsOf, finishedTurns } from './tasks.js';

const linesOf = async (repository, ...args) => (await gitAs(null, repository, ...args)).split('\n').filter(Boolean);

export const filesIn = (repository, tree) => linesOf(repository, 'ls-tree', '-r', '--name-only', tree);

async function filesInSnapshots(repository, workspace) {
  const files = new Set();
  for (const ref of await linesOf(repository, 'for-each-ref', '--format=%(refname)', `refs/taskproof/${workspace.id}`))
    for (const file of await filesIn(repository, ref)) files.add(file);
  return files;
}

/** For workspaces that are repositories of their own: the real one has each finished turn, and each commit. */
export async function repositoryHoldsFinishedWork(world) {
  const { api, repository } = world;
  for (const { ref, title, commits } of world.tasks) {
    const task = await api.tasks.get.query(ref);
    const kept = await filesInSnapshots(repository, task.workspace);
    const finished = finishedTurns((await chatsOf(world, task)).messages);
    expect(
      finished.filter((mark) => !kept.has(`${mark}.txt`)),
      `finished turns of ${title} that are in no snapshot`,
    ).toEqual([]);
    if (commits.length === 0) continue;
    const onBranch = await linesOf(repository, 'log', '--reverse', '--format=%s', task.workspace.branch);
    expect(
      onBranch.filter((subject) => commits.includes(subject)),
      `the commits of ${title}`,
    ).toEqual(commits);
  }
}

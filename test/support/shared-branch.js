import { join } from 'node:path';
import { expect } from 'vitest';
import { test as base } from './harness.js';
import { workspaceOf } from './kept-workspace.js';
import { commitAll, git, writeFiles } from './scratch.js';

export const FILES = { 'a.txt': 'a\n', 'b.txt': 'b\n', '.gitignore': '*.log\n' };

export function commitFiles(path, files) {
  writeFiles(path, files);
  commitAll(path);
  return git(path, 'rev-parse', 'HEAD');
}

/** A person's clone of a remote, and a teammate's, who pushes to it. */
export function sharedRepository(scratch, files = FILES) {
  const theirs = scratch.repository(files);
  const remote = join(scratch.folder(), 'shop.git');
  const repository = join(scratch.folder(), 'shop');
  git(scratch.root, 'clone', '--bare', theirs, remote);
  git(scratch.root, 'clone', remote, repository);
  git(theirs, 'remote', 'add', 'origin', remote);

  /** The teammate commits on top of a branch, or of `from`, and pushes whatever stands there. */
  function teammatePushes(branch, changed, from = `origin/${branch}`) {
    git(theirs, 'fetch', 'origin');
    git(theirs, 'checkout', '--detach', from);
    const commit = commitFiles(theirs, changed);
    git(theirs, 'push', '--force', 'origin', `HEAD:refs/heads/${branch}`);
    return commit;
  }
  return { repository, remote, theirs, teammatePushes };
}

/** What a person sees of a task's branch, and can do with it. */
export async function branchOf(task) {
  const workspace = await workspaceOf(task);
  const { api, services } = task.host;
  const { repositoryId } = workspace.address;
  const projectId = (await api.project.me.query()).project.id;
  async function standing() {
    await services?.branches.drain();
    return (await task.get()).delivery[0];
  }
  return {
    ...workspace,
    branch: (await workspace.state()).branch,
    standing,
    async fetch() {
      expect(await services.fetcher.fetch({ projectId, userId: null }, repositoryId)).toEqual({ problem: null });
      return standing();
    },
    update: async (fields) => (await api.branches.update.mutate({ ...task.ref, ...fields })).results[0],
    settle: (keep, commit) => api.branches.settleRemote.mutate({ ...task.ref, repositoryId, keep, commit }),
    takeIn: (commit, how) => services.branches.takeIn({ projectId, taskId: task.id, repositoryId }, commit, how),
  };
}

export const test = base.extend({
  /** Makes a task in a shared repository, whose first turn wrote these files. `play` is one more turn. */
  sharedTask: ({ newTask, agent, scratch }, use) =>
    use(async (written = { 'a.txt': 'mine\n' }, { shared = sharedRepository(scratch), ...fields } = {}) => {
      const task = await newTask({ repositories: [{ path: shared.repository }], ...fields });
      async function play(work) {
        const turn = await agent.nextTurn();
        await work(turn.peer.cwd, turn);
        turn.end();
        await task.settled();
        return turn;
      }
      await play((path) => writeFiles(path, written));
      const turn = async (work = () => {}) => {
        await task.send('Go on');
        return play(work);
      };
      return { ...shared, ...(await branchOf(task)), shared, play, turn };
    }),
});

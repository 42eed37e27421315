import { startGitServer } from './git-server.js';
import { commitAll, git, writeFiles } from './scratch.js';

/** A remote on loopback with one commit on main, and a teammate who pushes to it. Their pushes are no requests. */
export async function startTeamRemote(scratch, { files, ...signIn } = {}) {
  const remote = await startGitServer(scratch, { path: 'acme/shop.git', ...signIn });
  const teammate = scratch.repository(files);
  git(teammate, 'push', remote.repository, 'main');

  return Object.assign(remote, {
    /** Commits on top of `from`, and makes that the branch. Returns the commit. */
    push(branch, changed, from = 'main') {
      git(teammate, 'checkout', '-B', branch, from);
      writeFiles(teammate, changed);
      commitAll(teammate);
      git(teammate, 'push', '--force', remote.repository, branch);
      return git(teammate, 'rev-parse', 'HEAD');
    },

    /** A person's clone. */
    clone(...options) {
      const path = scratch.folder();
      git(path, 'clone', ...options, remote.repository, '.');
      git(path, 'remote', 'set-url', 'origin', remote.url);
      return path;
    },

    /** Holds each request until `release`. `reached` resolves at the first. */
    hold() {
      const held = {};
      const released = new Promise((resolve) => {
        held.release = () => {
          remote.gate = null;
          resolve();
        };
      });
      held.reached = new Promise((resolve) => {
        remote.gate = () => resolve() ?? released;
      });
      return held;
    },

    /** How many fetches and clones have begun. */
    countFetches: () => remote.requests.filter(({ url }) => url.includes('info/refs')).length,
  });
}

import type { Clock } from '@/common/clock';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import type { HostContext } from '../context';
import { runRemoteGit } from './remote-git';
import type { FetchSource } from './remote-settings';
import type { FetchOutcome, RemoteAccess, Remotes } from './remotes';

/** With these, git writes only what the refspecs name, whatever the repository's settings say. */
const ONLY_REFSPECS = [
  '--refmap=',
  '--no-prune-tags',
  '--no-recurse-submodules',
  // A person's `git pull` reads that file.
  '--no-write-fetch-head',
  // It would go on in the background, with the token among its variables.
  '--no-auto-gc',
];

/** One ref's full name, with nothing that a refspec gives a meaning to. */
const PLAIN_REF = /^refs\/[^\s:*?^~[\\]+$/;

export function createFetches(context: HostContext, clock: Clock): Pick<Remotes, 'fetch' | 'fetchRef'> {
  const { layout } = context;
  const { unconfined } = context.workers;

  function fetchFrom(repository: string, source: FetchSource, options: string[], access: RemoteAccess) {
    const { remote, refspecs, url, sshCommand } = source;
    const args = ['fetch', '--progress', ...ONLY_REFSPECS, ...options, '--', remote, ...refspecs];
    return runRemoteGit(context, clock, { cwd: repository, args, url, sshCommand }, access);
  }

  /** Nobody pulls in a clone of ours, and proposals, workflow files and the like are read from its HEAD. */
  async function updateClone(clone: string, { url }: FetchSource, access: RemoteAccess) {
    const commit = await unconfined.findCloneUpdate(clone);
    if (!commit) return null;
    // With the credentials, since Git LFS downloads files as they are written.
    const args = ['reset', '--keep', '--no-recurse-submodules', commit];
    const problem = await runRemoteGit(context, clock, { cwd: clone, args, url }, access);
    await unconfined.tidyClone(clone);
    return problem;
  }

  return {
    async fetch(repository, refs, access) {
      const isClone = layout.isClone(repository);
      const sources = await unconfined.listFetchSources(repository, refs);
      const before = await unconfined.digestRemoteBranches(repository);
      const problems: FetchOutcome['problems'] = [];
      for (const source of sources) {
        // Builds read their version from tags, and a clone of ours gets them in no other way.
        const problem = await fetchFrom(repository, source, isClone ? ['--prune'] : ['--prune', '--no-tags'], access);
        if (problem) problems.push({ remote: source.remote, problem });
      }
      const [main] = sources;
      const problem = isClone && main && problems.length === 0 && (await updateClone(repository, main, access));
      if (problem) problems.push({ remote: '.', problem });
      return { digests: { before, after: await unconfined.digestRemoteBranches(repository) }, problems };
    },

    async fetchRef(repository, ref, access) {
      if (!PLAIN_REF.test(ref)) throw new AppError('validation', phrase`${ref} is not the full name of a ref.`);
      const [main] = await unconfined.listFetchSources(repository, []);
      if (!main) throw new AppError('precondition', phrase`${repository} has no remote to fetch ${ref} from.`);
      const hidden = ref.replace(/^refs\//, 'refs/taskproof/fetched/');
      const source = { ...main, refspecs: [`+${ref}:${hidden}`] };
      const problem = await fetchFrom(repository, source, ['--no-prune', '--no-tags'], access);
      if (problem) return { problem };
      const commit = await unconfined.commitOf(repository, hidden);
      if (!commit) throw new AppError('precondition', phrase`${ref} is not a commit.`);
      return { commit };
    },
  };
}

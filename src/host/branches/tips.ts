import { BRANCHES, branchOfRef, REMOTES } from '@/domain/git-state';
import { git, lines } from '../git/git';
import type { BaseCopies, BranchTips } from './branches';

export async function readBranchTips(
  repository: string,
  { baseRefs, remoteBranches }: { baseRefs: string[]; remoteBranches: string[] },
): Promise<BranchTips> {
  const localBases = baseRefs.filter((ref) => ref.startsWith(BRANCHES));
  const format = '--format=%(refname) %(objectname) %(upstream)';
  const listing = lines(await git(repository, 'for-each-ref', format, REMOTES, ...new Set(localBases)));
  const refs = new Map(
    listing.map((line) => {
      const [name = '', commit = '', upstream = ''] = line.split(' ');
      return [name, { commit, upstream }];
    }),
  );

  function remoteBranch(name: string) {
    const found = refs.get(REMOTES + name);
    return found ? { name, commit: found.commit } : null;
  }

  function copiesOf(baseRef: string): BaseCopies {
    const name = branchOfRef(baseRef);
    if (name === baseRef) return { local: null, fetched: remoteBranch(name.replace(/^(refs\/)?remotes\//, '')) };
    const local = refs.get(baseRef);
    // A branch that tracks nothing still has its pull requests opened against its namesake on origin.
    const tracked = local?.upstream.startsWith(REMOTES) ? local.upstream.slice(REMOTES.length) : `origin/${name}`;
    return { local: local ? { name, commit: local.commit } : null, fetched: remoteBranch(tracked) };
  }

  const tips = remoteBranches.flatMap((name) => remoteBranch(name) ?? []);
  return {
    bases: Object.fromEntries(baseRefs.map((ref) => [ref, copiesOf(ref)])),
    remoteBranches: Object.fromEntries(tips.map(({ name, commit }) => [name, commit])),
  };
}

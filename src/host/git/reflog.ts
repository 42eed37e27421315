import { tryGit } from './git';

/** How the reflog describes a commit that was made in this checkout, as opposed to one that it only moved to. */
const MADE_HERE = /^(commit|cherry-pick|revert|[^:]*\((pick|reword|edit|squash|fixup|continue)\):|[^:]*: Merge made)/;

/** Newest first. Empty for a ref that is gone, or has no log. */
async function readReflog(checkout: string, ref: string) {
  const options = ['--walk-reflogs', '--no-show-signature', '--date=unix', '--format=%H%x00%gd%x00%gs'];
  const { stdout } = await tryGit(checkout, ['log', ...options, ref, '--']);
  return [...stdout.matchAll(/^(\w+)\0.*@\{(\d+)\}\0(.*)$/gm)].map(([, id = '', seconds, action = '']) => ({
    id,
    seconds: Number(seconds),
    action,
  }));
}

/** The commits that were made on these refs. A branch's log outlives an archive, and that of HEAD does not. */
export async function ownCommits(checkout: string, refs: string[]) {
  const entries = (await Promise.all(refs.map((ref) => readReflog(checkout, ref)))).flat();
  return new Set(entries.filter(({ action }) => MADE_HERE.test(action)).map(({ id }) => id));
}

/** The last commit that a branch is known to have stood at before that time. */
export async function branchTipBefore(checkout: string, branch: string, milliseconds: number) {
  const wholeSeconds = Math.floor(milliseconds / 1000);
  return (await readReflog(checkout, `refs/heads/${branch}`)).find(({ seconds }) => seconds < wholeSeconds)?.id ?? null;
}

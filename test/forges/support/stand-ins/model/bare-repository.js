import { rmSync } from 'node:fs';
import { git, writeScript } from '../../../../support/scratch.js';

// The server names the branches that this push may not touch.
const PRE_RECEIVE = `while read old new ref; do
  case " $PROTECTED_REFS " in *" $ref "*) echo "Protected branch update failed for $ref." >&2; exit 1;; esac
done`;

/** A hosted repository's git side. Its commands block, so that no request sees half a change. */
export class BareRepository {
  constructor(scratch, parent) {
    this.scratch = scratch;
    this.folder = scratch.folder();
    if (parent) this.#git('clone', '--quiet', '--bare', '--template=', parent.folder, '.');
    else this.#git('init', '--bare', '--template=', '--initial-branch=main');
    writeScript(`${this.folder}/hooks`, 'pre-receive', PRE_RECEIVE);
  }

  #git(...args) {
    return git(this.folder, ...args);
  }

  #read(...args) {
    try {
      return this.#git(...args);
    } catch {
      return null;
    }
  }

  /** Each branch's commit, by its name. */
  branches() {
    const lines = this.#git('for-each-ref', '--format=%(refname:lstrip=2) %(objectname)', 'refs/heads').split('\n');
    return new Map(lines.filter(Boolean).map((line) => line.split(' ')));
  }

  hasCommit(commit) {
    return /^[0-9a-f]{40}$/.test(commit) && this.#read('cat-file', '-t', commit) === 'commit';
  }

  isAncestor(commit, of) {
    return this.#read('merge-base', '--is-ancestor', commit, of) !== null;
  }

  refsContainedIn(commit) {
    return this.#git('for-each-ref', '--format=%(refname)', `--merged=${commit}`).split('\n');
  }

  branchesWith(commit) {
    const names = this.#git('for-each-ref', '--format=%(refname:lstrip=2)', `--contains=${commit}`, 'refs/heads');
    return names.split('\n').filter(Boolean);
  }

  copyBranch(source, branch, ref) {
    if (source === this) this.#git('update-ref', ref, `refs/heads/${branch}`);
    else this.#git('fetch', '--quiet', source.folder, `+refs/heads/${branch}:${ref}`);
  }

  line(commit, file, number) {
    return this.#read('show', `${commit}:${file}`)?.split('\n')[number - 1] ?? null;
  }

  /** The hunk of the file's diff that has that line, up to the line. It is empty if the diff does not show the line. */
  hunkUpTo(base, commit, { file, line, side }) {
    const [, ...hunks] = this.#git('diff', `${base}...${commit}`, '--', file).split(/^(?=@@ )/m);
    const signs = side === 'old' ? [' ', '-'] : [' ', '+'];
    for (const hunk of hunks) {
      const [header, ...rows] = hunk.split('\n');
      const [, oldStart, newStart] = header.match(/^@@ -(\d+)\S* \+(\d+)/);
      const indexesOnSide = [...rows.keys()].filter((index) => signs.includes(rows[index][0]));
      const last = indexesOnSide[line - Number(side === 'old' ? oldStart : newStart)];
      if (last !== undefined) return [header, ...rows.slice(0, last + 1)].join('\n');
    }
    return '';
  }

  /** Returns the branch's new commit, or null if there are conflicts. */
  merge({ base, commit, method, message }) {
    const checkout = this.scratch.folder();
    const run = (...args) => git(checkout, ...args);
    run('clone', '--quiet', '--shared', '--template=', `--branch=${base}`, this.folder, '.');
    try {
      if (method === 'rebase') run('rebase', '--force-rebase', base, commit);
      else run('merge', method === 'squash' ? '--squash' : '--no-ff', '--no-commit', commit);
    } catch {
      rmSync(checkout, { recursive: true });
      return null;
    }
    if (method !== 'rebase') run('commit', '--allow-empty', `--message=${message}`);
    this.#git('fetch', '--quiet', checkout, `HEAD:refs/heads/${base}`);
    rmSync(checkout, { recursive: true });
    return this.#git('rev-parse', `refs/heads/${base}`);
  }
}

import { gitAs, HostedGit } from './hosted-git.js';

/**
 * A repository on a forge, and what people do to it there. None of it passes the proxy. A `user` is the reviewer
 * unless one is given. But for git, each method is that of the driver's repository, with every default filled in.
 */
export class Hosted {
  #forge;
  #git;

  constructor(forge, repository, { owner, reviewer }) {
    this.#forge = forge;
    this.#git = new HostedGit(forge.scratch, `${forge.target}/${repository.path}.git`, owner);
    this.repository = repository;
    this.owner = owner;
    this.reviewer = reviewer;
    this.path = repository.path;
    this.url = `${forge.url}/${this.path}`;
    this.cloneUrl = `${this.url}.git`;
  }

  async begin(files) {
    await this.#git.firstCommit(files, this.owner);
    await this.repository.afterPush?.();
  }

  /** A person's clone, which holds no credentials. Returns its path. */
  async clone(scratch) {
    const path = scratch.folder();
    await gitAs(this.owner, path, 'clone', this.cloneUrl, '.');
    return path;
  }

  /** On top of `from` (a branch or commit), else of the branch, else of main. Null deletes a file. Returns the commit. */
  async commit(branch, files, { user = this.reviewer, from, force = false, message } = {}) {
    const commit = await this.#git.commit(branch, files, { user, from, force, message });
    await this.repository.afterPush?.();
    return commit;
  }

  /** Puts a branch at a commit that the repository has, whatever stood there. */
  async setBranch(branch, commit, { user = this.reviewer } = {}) {
    await this.#git.setBranch(branch, commit, user);
    await this.repository.afterPush?.();
  }

  async deleteBranch(branch, { user = this.reviewer } = {}) {
    await this.#git.deleteBranch(branch, user);
    await this.repository.afterPush?.();
  }

  /** Null if there is no such branch. */
  tip = (branch) => this.#git.resolve(`refs/heads/${branch}`);

  /** Runs git in a fresh copy, whose branches are `origin/…`: `git('show', 'origin/main:README.md')`. */
  git = (...args) => this.#git.inspect(...args);

  addWriter = async (user) => this.repository.addWriter(user);

  /** The owner and the reviewer can still push to it, so that a test can move it. Nobody can merge past the rules. */
  protect = async (branch, { statuses = [], approvals = 0 } = {}) =>
    this.repository.protect(branch, { statuses, approvals, pushers: [this.owner, this.reviewer] });

  /** Only that user can write to it, and is its `reviewer`. */
  fork = async (user = this.reviewer) =>
    new Hosted(this.#forge, await this.repository.fork(user), { owner: user, reviewer: user });

  /** Returns `{ number, url }`. */
  openIssue = async ({ title = 'An issue', body = '', user = this.reviewer } = {}) =>
    this.repository.openIssue({ title, body, user });

  /** The label is made if there is none. With `remove`, it is taken off. */
  label = async (number, name, { user = this.reviewer, remove = false } = {}) =>
    this.repository.label(number, name, { user, remove });

  /** Returns `{ number, url, title, body, state, labels }`, where `state` is `open` or `closed`. */
  issue = async (number) => this.repository.issue(number);

  editIssue = async (number, { title, body, state, user = this.reviewer }) =>
    this.repository.editIssue(number, { title, body, state, user });

  /** `head` is the `hosted` that has the branch, if that is a fork. Returns `{ number, url }`. */
  openPull = async ({ head = this, branch, base = 'main', title = 'A change', body = '', user = head.reviewer }) =>
    this.repository.openPull({ head: head.repository, branch, base, title, body, user });

  /**
   * All, oldest first: `{ number, url, title, body, state, isDraft, author, branch, base, commit }`. `state` is `open`,
   * `closed` or `merged`, and `title` is without a draft's mark.
   */
  pulls = async () => this.repository.pulls();

  /** `state` is `open` or `closed`. What is left out stays. */
  editPull = async (number, { title, body, state, base, user = this.reviewer }) =>
    this.repository.editPull(number, { title, body, state, base, user });

  /** `verdict` is `approve`, `request_changes` or `comment`. A comment is `{ file, line, body }`, and maybe `side: 'old'`. */
  review = async (number, { verdict = 'comment', body = '', comments = [], user = this.reviewer }) =>
    this.repository.review(number, { verdict, body, comments, user });

  /** On the whole pull request, outside a review. */
  comment = async (number, body, { user = this.reviewer } = {}) => this.repository.comment(number, body, { user });

  /** Every text of a review or comment, oldest first: `{ author, body, file, line }`. The last two may be null. */
  comments = async (number) => this.repository.comments(number);

  /** False if the forge refuses. */
  merge = async (number, { method = 'merge', user = this.reviewer } = {}) =>
    this.repository.merge(number, { method, user });

  /** `state` is `pending`, `success`, `failure` or `error`. With a `log`, a stand-in makes it a job of its own CI. */
  setStatus = async (commit, { name, state, summary = '', url = null, log = null, user = this.reviewer }) =>
    this.repository.setStatus(commit, { name, state, summary, url, log, user });

  /** All that were ever posted, oldest first: `{ name, state, summary, url }`. */
  statuses = async (commit) => this.repository.statuses(commit);
}

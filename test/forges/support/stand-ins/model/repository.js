import { BareRepository } from './bare-repository.js';
import { Issue } from './issue.js';
import { Pull } from './pull.js';

export class Repository {
  issues = [];
  pulls = [];
  /** Oldest first. One with a `log` is a job of the forge's own CI. */
  statuses = [];
  /** By branch: `{ statuses, approvals, pushers }`. */
  protections = new Map();
  defaultBranch = 'main';
  mergeMethods = ['merge', 'squash', 'rebase'];
  description = null;

  constructor(forge, { path, owner, parent = null, isPrivate = false }) {
    this.forge = forge;
    this.id = forge.nextId();
    this.path = path;
    this.owner = owner;
    this.parent = parent;
    this.isPrivate = isPrivate;
    this.writers = new Set([owner]);
    this.createdAt = forge.now();
    this.git = new BareRepository(forge.scratch, parent?.git);
    this.branches = this.git.branches();
  }

  get name() {
    return this.path.split('/').at(-1);
  }

  get url() {
    return `${this.forge.url}/${this.path}`;
  }

  canRead(user) {
    return !this.isPrivate || this.canWrite(user);
  }

  canWrite(user) {
    return this.writers.has(user);
  }

  issue(number) {
    return this.issues.find((issue) => issue.number === Number(number));
  }

  pull(number) {
    return this.pulls.find((pull) => pull.number === Number(number));
  }

  openIssue(fields) {
    const issue = new Issue(this, { ...fields, number: this.#nextNumber(this.issues) });
    this.issues.push(issue);
    return issue;
  }

  openPull(fields) {
    const pull = new Pull(this, { ...fields, number: this.#nextNumber(this.pulls) });
    this.pulls.push(pull);
    return pull;
  }

  openPullFor({ source, branch, base }) {
    return this.pulls.find(
      (pull) => pull.state === 'open' && pull.source === source && pull.branch === branch && pull.base === base,
    );
  }

  #nextNumber(ofItsKind) {
    return 1 + (this.forge.dialect.sharesNumbers ? this.issues.length + this.pulls.length : ofItsKind.length);
  }

  /** As on a real forge, it changes no pull request's time. */
  addStatus({ commit, name, state, summary = null, url = null, author, log = null }) {
    const { forge } = this;
    const status = { id: forge.nextId(), commit, name, state, summary, url, author, log, createdAt: forge.now() };
    this.statuses.push(status);
    return status;
  }

  statusesOf(commit) {
    return this.statuses.filter((status) => status.commit === commit);
  }

  /** Reads the branches again, and has the pull requests from and into this repository follow them. */
  noticePush() {
    const before = this.branches;
    this.branches = this.git.branches();
    const hasMoved = (branch) => before.get(branch) !== this.branches.get(branch);
    const open = this.forge.repositories.flatMap(({ pulls }) => pulls).filter((pull) => pull.state === 'open');
    for (const pull of open) if (pull.source === this && hasMoved(pull.branch)) pull.followBranch();
    for (const [branch, commit] of this.branches) if (hasMoved(branch)) this.#noticeMergesByPush(branch, commit);
  }

  #noticeMergesByPush(base, commit) {
    const open = this.pulls.filter((pull) => pull.state === 'open' && pull.base === base);
    if (open.length === 0) return;
    const merged = this.git.refsContainedIn(commit);
    for (const pull of open) if (merged.includes(pull.ref)) pull.markMerged({ user: this.owner, commit });
  }
}

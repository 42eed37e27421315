import { Issue } from './issue.js';

const CLOSING_WORDS = /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +(?:([\w./-]+)?#|(\S+?)\/(?:-\/)?issues\/)(\d+)/gi;

export class Pull extends Issue {
  /** Oldest first. Each is a comment with a `verdict` (`approve`, `request_changes` or `comment`) and a `commit`. */
  reviews = [];
  /** Those on lines, oldest first. */
  threads = [];
  merged = null;

  /** `source` is the repository that holds `branch`. */
  constructor(repository, { source, branch, base, isDraft = false, ...fields }) {
    super(repository, fields);
    this.source = source;
    this.branch = branch;
    this.base = base;
    this.isDraft = isDraft;
    this.ref = this.forge.dialect.pullRef(this.number);
    this.followBranch();
  }

  followBranch() {
    const { repository } = this;
    const commit = this.source.branches.get(this.branch);
    if (!commit) return this.setState('closed');
    repository.git.copyBranch(this.source.git, this.branch, this.ref);
    this.commit = commit;
    this.baseCommit = repository.branches.get(this.base);
    for (const thread of this.threads) thread.isOutdated = this.#textAt(thread) !== thread.text;
    this.touch();
  }

  setState(state) {
    const isReopened = state === 'open' && this.state === 'closed';
    super.setState(state);
    if (isReopened) this.followBranch();
  }

  #textAt({ file, line, side }) {
    return this.repository.git.line(side === 'old' ? this.baseCommit : this.commit, file, line);
  }

  addReview({ author, verdict, body = '', comments = [] }) {
    const review = { ...this.newComment(author, body), verdict, commit: this.commit };
    this.reviews.push(review);
    for (const { file, line, side = 'new', body: text } of comments) {
      this.threads.push({
        file,
        line,
        side,
        commit: this.commit,
        text: this.#textAt({ file, line, side }),
        hunk: this.repository.git.hunkUpTo(this.baseCommit, this.commit, { file, line, side }),
        isResolved: false,
        isOutdated: false,
        comments: [{ ...this.newComment(author, text), review }],
      });
    }
    return review;
  }

  /** Each reviewer's last approval or request for changes. */
  standingReviews() {
    const decided = this.reviews.filter(({ verdict }) => verdict !== 'comment');
    return [...new Map(decided.map((review) => [review.author, review])).values()];
  }

  /** Which of the forge's rules keeps it from being merged, if any. Conflicts show only when it is tried. */
  obstacle() {
    const { repository } = this;
    if (this.state !== 'open') return 'not_open';
    if (this.isDraft) return 'draft';
    const protection = repository.protections.get(this.base);
    if (!protection) return null;
    const latest = new Map(repository.statusesOf(this.commit).map(({ name, state }) => [name, state]));
    if (!this.forge.dialect.meetsStatuses(protection.statuses, latest)) return 'statuses';
    if (protection.approvals === 0) return null;
    const counted = this.standingReviews().filter(({ author }) => repository.canWrite(author));
    if (counted.some(({ verdict }) => verdict === 'request_changes')) return 'changes_requested';
    return counted.length < protection.approvals ? 'approvals' : null;
  }

  /** Returns the obstacle, or null once it is merged. */
  merge({ user, method }) {
    const { repository } = this;
    const obstacle = this.obstacle();
    if (obstacle) return obstacle;
    const message = `${this.title} (#${this.number})`;
    const commit = repository.git.merge({ base: this.base, commit: this.commit, method, message });
    if (!commit) return 'conflicts';
    this.markMerged({ user, commit });
    repository.noticePush();
    return null;
  }

  markMerged({ user, commit }) {
    const { repository } = this;
    this.merged = { user, commit };
    this.setState('merged');
    if (this.base !== repository.defaultBranch) return;
    for (const [, path, url, number] of this.body.matchAll(CLOSING_WORDS)) {
      const named = path ?? url?.slice(this.forge.url.length + 1);
      const issue = (named ? this.forge.repositoryAt(named) : repository)?.issue(number);
      if (issue?.state === 'open') issue.setState('closed');
    }
  }
}

// What ../forge.js and ../hosted.js ask of a driver, done straight to the model.

export function createDriver(forge, target) {
  return {
    target,
    /** For tests of what only a stand-in can be made to do. */
    model: forge,

    addUser({ readOnly }) {
      const { login, token } = forge.addUser({
        scopes: readOnly ? forge.dialect.readScopes : forge.dialect.fullScopes,
      });
      return { login, token };
    },

    createRepository({ owner, name, isPrivate }) {
      const path = forge.dialect.pathOf(owner.login, name);
      return new DrivenRepository(forge.addRepository({ path, owner: forge.userNamed(owner.login), isPrivate }));
    },
  };
}

class DrivenRepository {
  constructor(model) {
    this.model = model;
    this.path = model.path;
    this.dialect = model.forge.dialect;
  }

  #account({ login }) {
    return this.model.forge.userNamed(login);
  }

  #address(item) {
    return { number: item.number, url: this.dialect.webUrl(item) };
  }

  addWriter(user) {
    this.model.writers.add(this.#account(user));
  }

  protect(branch, { statuses, approvals, pushers }) {
    this.model.protections.set(branch, { statuses, approvals, pushers: pushers.map((user) => this.#account(user)) });
  }

  fork(user) {
    const { forge, name, isPrivate } = this.model;
    const fields = { path: `${user.login}/${name}`, owner: this.#account(user), parent: this.model, isPrivate };
    return new DrivenRepository(forge.addRepository(fields));
  }

  openIssue({ title, body, user }) {
    return this.#address(this.model.openIssue({ title, body, author: this.#account(user) }));
  }

  label(number, name, { user, remove }) {
    this.model.issue(number).changeLabel(remove ? 'remove' : 'add', name, this.#account(user));
  }

  issue(number) {
    const issue = this.model.issue(number);
    const { title, body, state, labels } = issue;
    return { ...this.#address(issue), title, body, state, labels };
  }

  editIssue(number, { title, body, state }) {
    this.model.issue(number).edit({ title, body, state });
  }

  openPull({ head, branch, base, title, body, user }) {
    if (!head.model.branches.has(branch)) throw new Error(`${head.path} has no branch ${branch}.`);
    const fields = { source: head.model, branch, base, ...this.dialect.readTitle(title), body };
    return this.#address(this.model.openPull({ ...fields, author: this.#account(user) }));
  }

  pulls() {
    return this.model.pulls.map((pull) => {
      const { title, body, state, isDraft, author, branch, base, commit } = pull;
      return { ...this.#address(pull), title, body, state, isDraft, author: author.login, branch, base, commit };
    });
  }

  editPull(number, { title, body, state, base }) {
    this.model.pull(number).edit({ ...(title && this.dialect.readTitle(title)), body, state, base });
  }

  review(number, { user, ...review }) {
    const pull = this.model.pull(number);
    const author = this.#account(user);
    if (author === pull.author && review.verdict !== 'comment')
      throw new Error('Its author cannot review a pull request.');
    pull.addReview({ ...review, author });
  }

  comment(number, body, { user }) {
    this.model.pull(number).addComment(this.#account(user), body);
  }

  comments(number) {
    const { reviews, comments, threads } = this.model.pull(number);
    const onLines = threads.flatMap(({ file, line, comments: own }) =>
      own.map((comment) => ({ ...comment, file, line })),
    );
    return [...reviews, ...comments, ...onLines]
      .filter(({ body }) => body !== '')
      .sort((a, b) => a.id - b.id)
      .map(({ author, body, file = null, line = null }) => ({ author: author.login, body, file, line }));
  }

  merge(number, { method, user }) {
    const account = this.#account(user);
    return this.model.canWrite(account) && this.model.pull(number).merge({ user: account, method }) === null;
  }

  setStatus(commit, { user, ...status }) {
    this.model.addStatus({ ...status, commit, author: this.#account(user) });
  }

  statuses(commit) {
    return this.model
      .statusesOf(commit)
      .map(({ name, state, summary, url }) => ({ name, state, summary: summary ?? '', url }));
  }
}

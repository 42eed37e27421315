import { setTimeout as sleep } from 'node:timers/promises';
import { gitAs } from '../hosted-git.js';

const VERDICTS = { approve: 'APPROVED', request_changes: 'REQUEST_CHANGES', comment: 'COMMENT' };

/** Gitea deals with a push in the background, and tells nobody when it is done. */
async function until(what, isDone) {
  for (let tries = 0; tries < 600; tries++) {
    if (await isDone()) return;
    await sleep(100);
  }
  throw new Error(`Gitea did not ${what}.`);
}

/** The driver's side of `Hosted`, which says what each method takes and returns. */
export class GiteaRepository {
  constructor({ api, forgeUrl, path, owner, parent = null }) {
    this.api = api;
    this.forgeUrl = forgeUrl;
    this.path = path;
    this.owner = owner;
    this.parent = parent;
  }

  #call = (user, method, path, body) => this.api.call(user, method, `/repos/${this.path}${path}`, body);
  #get = (path) => this.#call(this.owner, 'GET', path);
  #list = (path) => this.api.list(this.owner, `/repos/${this.path}${path}`);
  #address = (kind, number) => ({ number, url: `${this.forgeUrl}/${this.path}/${kind}/${number}` });

  async #refs(path) {
    const lines = await gitAs(this.owner, '/', 'ls-remote', `${this.api.target}/${path}.git`);
    return new Map(lines.split('\n').map((line) => line.split('\t').reverse()));
  }

  /** Resolves once the repository is known to have commits, and each open pull request has its branch's last one. */
  async afterPush() {
    await until('notice the first push', async () => !(await this.#get('')).empty);
    for (const pull of await this.#list('/pulls?state=open')) {
      await until(`update pull request ${pull.number}`, async () => {
        const headPath = pull.head.repo.full_name;
        const refs = await this.#refs(this.path);
        const tip = (headPath === this.path ? refs : await this.#refs(headPath)).get(`refs/heads/${pull.head.label}`);
        return !tip || tip === refs.get(`refs/pull/${pull.number}/head`);
      });
    }
    await this.parent?.afterPush();
  }

  async addWriter({ login }) {
    await this.#call(this.owner, 'PUT', `/collaborators/${login}`, { permission: 'write' });
  }

  async protect(branch, { statuses, approvals, pushers }) {
    await this.#call(this.owner, 'POST', '/branch_protections', {
      rule_name: branch,
      enable_push: true,
      enable_push_whitelist: true,
      push_whitelist_usernames: pushers.map(({ login }) => login),
      enable_status_check: statuses.length > 0,
      status_check_contexts: statuses,
      required_approvals: approvals,
      block_on_rejected_reviews: approvals > 0,
      block_admin_merge_override: true,
    });
  }

  /** Only this driver has it. */
  async addWebhook({ url, secret }) {
    const events = ['push', 'issues', 'pull_request', 'status'];
    const hook = { type: 'gitea', active: true, events, config: { url, secret, content_type: 'json' } };
    await this.#call(this.owner, 'POST', '/hooks', hook);
  }

  async fork(user) {
    const { full_name: path } = await this.#call(user, 'POST', '/forks', {});
    return new GiteaRepository({ api: this.api, forgeUrl: this.forgeUrl, path, owner: user, parent: this });
  }

  async openIssue({ title, body, user }) {
    const { number } = await this.#call(user, 'POST', '/issues', { title, body });
    return this.#address('issues', number);
  }

  async label(number, name, { user, remove }) {
    const known = (await this.#list('/labels')).find((label) => label.name === name);
    const { id } = known ?? (await this.#call(this.owner, 'POST', '/labels', { name, color: '#336699' }));
    if (remove) await this.#call(user, 'DELETE', `/issues/${number}/labels/${id}`);
    else await this.#call(user, 'POST', `/issues/${number}/labels`, { labels: [id] });
  }

  async issue(number) {
    const { title, body, state, labels } = await this.#get(`/issues/${number}`);
    return { ...this.#address('issues', number), title, body, state, labels: labels.map(({ name }) => name) };
  }

  async editIssue(number, { user, ...fields }) {
    await this.#call(user, 'PATCH', `/issues/${number}`, fields);
  }

  async openPull({ head, branch, base, title, body, user }) {
    const source = head === this ? branch : `${head.owner.login}:${branch}`;
    const { number } = await this.#call(user, 'POST', '/pulls', { head: source, base, title, body });
    return this.#address('pulls', number);
  }

  async pulls() {
    const pulls = await this.#list('/pulls?state=all');
    return pulls
      .sort((a, b) => a.number - b.number)
      .map((pull) => ({
        ...this.#address('pulls', pull.number),
        title: pull.title.replace(/^WIP: /, ''),
        body: pull.body,
        state: pull.merged ? 'merged' : pull.state,
        isDraft: pull.draft,
        author: pull.user.login,
        branch: pull.head.label,
        base: pull.base.ref,
        commit: pull.head.sha,
      }));
  }

  async editPull(number, { user, ...fields }) {
    await this.#call(user, 'PATCH', `/pulls/${number}`, fields);
  }

  async review(number, { verdict, body, comments, user }) {
    await this.#call(user, 'POST', `/pulls/${number}/reviews`, {
      event: VERDICTS[verdict],
      body,
      comments: comments.map(({ file, line, side, body: text }) => ({
        path: file,
        body: text,
        [side === 'old' ? 'old_position' : 'new_position']: line,
      })),
    });
  }

  async comment(number, body, { user }) {
    await this.#call(user, 'POST', `/issues/${number}/comments`, { body });
  }

  async comments(number) {
    // The timeline has every text but those on lines, and all of them are numbered in one sequence.
    const timeline = await this.#get(`/issues/${number}/timeline`);
    const all = timeline.filter(({ type, body }) => ['comment', 'review'].includes(type) && body);
    for (const { id } of await this.#list(`/pulls/${number}/reviews`))
      all.push(...(await this.#get(`/pulls/${number}/reviews/${id}/comments`)));
    return all
      .sort((a, b) => a.id - b.id)
      .map(({ user, body, path, position, original_position: oldPosition }) => ({
        author: user.login,
        body,
        file: path ?? null,
        line: position || oldPosition || null,
      }));
  }

  async merge(number, { method, user }) {
    let answer;
    await until('finish looking for conflicts', async () => {
      answer = await this.api.attempt(user, 'POST', `/repos/${this.path}/pulls/${number}/merge`, { Do: method });
      return !answer.text.includes('try again later');
    });
    if (!answer.ok && ![405, 409].includes(answer.status)) throw new Error(`Gitea could not merge: ${answer.text}`);
    return answer.ok;
  }

  async setStatus(commit, { name, state, summary, url, user }) {
    const status = { context: name, state, description: summary, target_url: url ?? '' };
    await this.#call(user, 'POST', `/statuses/${commit}`, status);
  }

  async statuses(commit) {
    const statuses = await this.#list(`/statuses/${commit}?sort=highestindex`);
    return statuses
      .sort((a, b) => a.id - b.id)
      .map(({ context, status, description, target_url: url }) => ({
        name: context,
        state: status,
        summary: description,
        url: url || null,
      }));
  }
}

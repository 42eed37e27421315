import { type Actor, requireRole } from '@/domain/access';
import type { IssuePreview, ListedIssue } from '@/domain/intake';
import type { SearchIssuesInput } from '@/domain/intake-input';
import { readIssueBody, titleOfIssue } from '@/domain/issue-text';
import type { Db } from '../db/database';
import type { ForgeIssue, ForgePull } from '../forges/forge-client';
import type { Forges } from '../forges/forges';
import { findRepository } from '../workspaces/repositories';
import { findExistingTask, findTaskOfBranch } from './existing-task';
import { findLinkedRepository, findSource, notOnForge } from './find-source';
import { readPull } from './pull-task';

const LISTED_ISSUES = 30;
const SEARCHED_ITEMS = 100;

const listed = (kind: ListedIssue['kind'], item: ForgeIssue | ForgePull): ListedIssue => ({
  kind,
  number: item.number,
  url: item.url,
  title: titleOfIssue(item),
  author: item.author,
  updatedAt: item.updatedAt,
});

/** Shows a forge's issues and pull requests to a person who may make a task of one. */
export class IntakeQueries {
  constructor(private readonly deps: { db: Db; forges: Forges }) {}

  /** A repository's open issues and pull requests, most recently changed first. */
  async search(actor: Actor, { repositoryId, search }: SearchIssuesInput): Promise<ListedIssue[]> {
    requireRole(actor, 'member');
    const { name, forgeId, forgePath: path } = await findRepository(this.deps.db, actor.projectId, repositoryId);
    if (!forgeId || !path) throw notOnForge(name);
    const words = search.trim().toLowerCase();
    const [, digits] = /^#?(\d{1,9})$/.exec(words) ?? [];
    const [issues, pulls] = await this.deps.forges.call(actor, forgeId, (client) =>
      Promise.all([
        // A forge cannot search by number, so a number is looked for among the latest issues.
        client.listIssues(
          path,
          digits ? { limit: SEARCHED_ITEMS } : { search: words || undefined, limit: LISTED_ISSUES },
        ),
        client.listPulls(path, { limit: words ? SEARCHED_ITEMS : LISTED_ISSUES }),
      ]),
    );
    const matches = ({ number, title }: ListedIssue) =>
      number === Number(digits) || words.split(/\s+/).every((word) => title.toLowerCase().includes(word));
    return [
      ...issues.map((issue) => listed('issue', issue)).filter((issue) => !digits || matches(issue)),
      ...pulls.map((pull) => listed('pull', pull)).filter(matches),
    ]
      .sort((one, other) => other.updatedAt.localeCompare(one.updatedAt))
      .slice(0, LISTED_ISSUES);
  }

  /** What a task of that address would be. It changes nothing. */
  async preview(actor: Actor, url: string): Promise<IssuePreview> {
    requireRole(actor, 'member');
    const { db } = this.deps;
    const source = await findSource(db, actor.projectId, url);
    const repositoryId = (await findLinkedRepository(db, source))?.id ?? null;
    const task = await findExistingTask(db, source);
    const place = { path: source.path, repositoryId };
    if (source.kind === 'issue') {
      const issue = await this.deps.forges.call(actor, source.forgeId, (client) =>
        client.issue(source.path, source.number),
      );
      const body = readIssueBody(issue.body);
      return { ...listed('issue', issue), ...place, task, isOpen: issue.isOpen, isFork: false, body };
    }
    const { pull, isFork } = await readPull(this.deps.forges, actor, source);
    const ownTask = task ?? (await findTaskOfBranch(db, source, pull));
    return { ...listed('pull', pull), ...place, task: ownTask, isOpen: pull.state === 'open', isFork, body: null };
  }
}

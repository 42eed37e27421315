import type { Octokit } from '@octokit/rest';
import type { ForgeClient } from '../forge-client';
import { isSameName } from '../same-name';
import { notAnIssue } from './failures';
import { repositoryAt } from './github-api';
import { type Issue, labelsOf, toIssue } from './github-shapes';
import { listIn, readPages } from './read-pages';

/** GitHub's search gives no more than this. */
const MAX_FOUND = 1000;

/** In quotation marks, a word such as `repo:other/one` is not taken for a qualifier. */
const quotedWords = (search: string) => (search.match(/[^\s"\\]+/g) ?? []).map((word) => `"${word}"`);

export function gitHubIssues({ rest }: Octokit): Pick<ForgeClient, 'issue' | 'listIssues' | 'labelledBy'> {
  return {
    async issue(path, number) {
      const { data } = await rest.issues.get({ ...repositoryAt(path), issue_number: number });
      if (data.pull_request) throw notAnIssue(path, number);
      return toIssue(data);
    },

    async listIssues(path, { search = '', label, limit = Infinity }) {
      const repository = repositoryAt(path);
      const keeps = (issue: Issue) =>
        !issue.pull_request && (!label || labelsOf(issue).some((name) => isSameName(name, label)));
      const words = quotedWords(search);
      if (words.length > 0) {
        const query = {
          q: `repo:${path} is:issue is:open ${words.join(' ')}`,
          sort: 'updated',
          order: 'desc',
        } as const;
        const found = await readPages(
          (paging) => rest.search.issuesAndPullRequests({ ...query, ...paging }).then(listIn('items')),
          { keeps, limit: Math.min(limit, MAX_FOUND) },
        );
        return found.map(toIssue);
      }
      // GitHub would read a name with a comma as two labels.
      const labels = label?.includes(',') ? undefined : label;
      const query = { ...repository, state: 'open', sort: 'updated', direction: 'desc', labels } as const;
      const open = await readPages((paging) => rest.issues.listForRepo({ ...query, ...paging }), {
        keeps,
        limit,
      });
      return open.map(toIssue);
    },

    async labelledBy(path, number, label) {
      const issue = { ...repositoryAt(path), issue_number: number };
      const events = await readPages((paging) => rest.issues.listEvents({ ...issue, ...paging }));
      const last = events.findLast(
        (event) => event.event === 'labeled' && 'label' in event && isSameName(event.label.name, label),
      );
      return last?.actor?.login ?? null;
    },
  };
}

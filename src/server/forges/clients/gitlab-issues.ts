import type { IssueSchema } from '@gitbeaker/rest';
import type { ForgeClient, ForgeIssue } from '../forge-client';
import { type GitLabApi, onePage, toSeconds } from './gitlab-api';
import { readPages } from './read-pages';

const labelsOf = (issue: IssueSchema) => issue.labels.map((label) => (typeof label === 'string' ? label : label.name));

const toIssue = (issue: IssueSchema): ForgeIssue => ({
  number: issue.iid,
  url: issue.web_url,
  title: issue.title,
  body: issue.description ?? '',
  author: String(issue.author.username),
  isOpen: issue.state === 'opened',
  labels: labelsOf(issue),
  updatedAt: toSeconds(issue.updated_at),
});

/** As a filter, these mean "without a label" and "with any". */
const isKeyword = (label: string) => ['none', 'any'].includes(label.toLowerCase());

export function gitLabIssues(api: GitLabApi): Pick<ForgeClient, 'issue' | 'listIssues' | 'labelledBy'> {
  return {
    issue: async (path, number) => toIssue(await api.Issues.show(number, { projectId: path })),

    async listIssues(path, { search, label, limit }) {
      const query = {
        projectId: path,
        state: 'opened',
        orderBy: 'updated_at',
        sort: 'desc',
        search: search?.trim() || undefined,
        labels: label && !isKeyword(label) ? label : undefined,
      } as const;
      const issues = await readPages((paging) => api.Issues.all({ ...query, ...onePage(paging) }), {
        keeps: (issue) => !label || labelsOf(issue).includes(label),
        limit,
      });
      return issues.map(toIssue);
    },

    async labelledBy(path, number, label) {
      const events = await readPages((paging) => api.IssueLabelEvents.all(path, number, onePage(paging)));
      // An event outlives its label and its user.
      const last = events.findLast((event) => event.action === 'add' && event.label?.name === label);
      return last?.user ? String(last.user.username) : null;
    },
  };
}

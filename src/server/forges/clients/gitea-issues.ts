import { z } from 'zod';
import type { Clock } from '@/common/clock';
import type { ForgeClient, ForgeIssue } from '../forge-client';
import { isSameName } from '../same-name';
import { notAnIssue } from './failures';
import { type GiteaApi, ownerAndName, pages, read } from './gitea-api';
import { issueShape, listOf, login, text, toIssue } from './gitea-shapes';

const DAY_MS = 24 * 3_600_000;
/** Gitea lists issues only by their age. So that not all need be read, those of the last days are tried first. */
const RECENT_DAYS = [2, 14, 90];

const eventShape = z.object({
  type: z.string(),
  user: login,
  body: text,
  label: z.object({ name: z.string() }).nullish(),
});

type Filter = Parameters<ForgeClient['listIssues']>[1];

const lastChangedFirst = (a: ForgeIssue, b: ForgeIssue) =>
  b.updatedAt.localeCompare(a.updatedAt) || b.number - a.number;

export function giteaIssues(api: GiteaApi, clock: Clock) {
  async function* matching(path: string, { search, label }: Filter, since?: string) {
    // Gitea splits labels at commas, and ignores a name that is not the repository's own.
    const labels = label?.includes(',') ? undefined : label;
    const query = { state: 'open', type: 'issues', q: search || undefined, labels, since } as const;
    const hasLabel = (issue: ForgeIssue) => !label || issue.labels.some((name) => isSameName(name, label));
    const found = new Map<number, ForgeIssue>();
    for await (const { items, hasMore } of pages(listOf(issueShape), (paging) =>
      api.repos.issueListIssues(...ownerAndName(path), { ...query, ...paging }),
    )) {
      for (const issue of items.map(toIssue).filter(hasLabel)) found.set(issue.number, issue);
      yield { soFar: [...found.values()], hasMore };
    }
  }

  async function enoughRecent(path: string, filter: Filter, limit: number) {
    for (const days of RECENT_DAYS) {
      const since = new Date(clock.now().getTime() - days * DAY_MS).toISOString();
      for await (const { soFar, hasMore } of matching(path, filter, since))
        if (!hasMore && soFar.length >= limit) return soFar;
    }
    return null;
  }

  async function candidates(path: string, filter: Filter) {
    let isFirstPage = true;
    for await (const { soFar, hasMore } of matching(path, filter)) {
      if (!hasMore) return soFar;
      const recent = isFirstPage && filter.limit && (await enoughRecent(path, filter, filter.limit));
      if (recent) return recent;
      isFirstPage = false;
    }
    return [];
  }

  return {
    async issue(path, number) {
      const issue = await read(issueShape, api.repos.issueGetIssue(...ownerAndName(path), number));
      if (issue.pull_request) throw notAnIssue(path, number);
      return toIssue(issue);
    },

    async listIssues(path, filter) {
      return (await candidates(path, filter)).sort(lastChangedFirst).slice(0, filter.limit);
    },

    async labelledBy(path, number, label) {
      // Asked for no page, Gitea gives them all. Its pages of this list do not say whether more follow.
      const events = await read(
        listOf(eventShape),
        api.repos.issueGetCommentsAndTimeline(...ownerAndName(path), number),
      );
      const isAbout = (event: z.infer<typeof eventShape>) => event.label && isSameName(event.label.name, label);
      // The text of an event that takes a label off is empty.
      return events.findLast((event) => event.type === 'label' && event.body === '1' && isAbout(event))?.user ?? null;
    },
  } satisfies Partial<ForgeClient>;
}

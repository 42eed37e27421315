import type { Clock } from '@/common/clock';
import type { ForgeClient, ForgePull } from '../forge-client';
import { ForgeError } from '../forge-error';
import { isSameName } from '../same-name';
import { type GiteaApi, ownerAndName, pages, read, readAll } from './gitea-api';
import { listOf, markedTitle, pullShape, toPull } from './gitea-shapes';

/** Gitea runs git for each pull request in a list, and a poll mostly needs only the first. */
const CHANGES_PAGE_SIZE = 10;
/** After a push to either branch, Gitea refuses to merge until it has looked for conflicts. Nothing is done by then. */
const STILL_CHECKING = /try again later/i;
const CHECK_WAITS_MS = [250, 500, 1000, 2000, 4000];

export function giteaPulls(api: GiteaApi, clock: Clock) {
  const listing = (path: string, state: 'open' | 'all') => (paging: { page: number; limit: number }) =>
    api.repos.repoListPullRequests(...ownerAndName(path), { state, sort: 'recentupdate', ...paging });

  const pull = async (path: string, number: number) =>
    toPull(await read(pullShape, api.repos.repoGetPullRequest(...ownerAndName(path), number)));

  return {
    pull,

    async listPulls(path, { limit }) {
      return (await readAll(listOf(pullShape), listing(path, 'open'), limit)).map(toPull);
    },

    async pullsChangedSince(path, since) {
      const changed = new Map<number, ForgePull>();
      for await (const { items } of pages(listOf(pullShape), listing(path, 'all'), CHANGES_PAGE_SIZE)) {
        const recent = items.filter((item) => Date.parse(item.updated_at) >= Date.parse(since));
        for (const item of recent) changed.set(item.number, toPull(item));
        if (recent.length < items.length) break;
      }
      return [...changed.values()];
    },

    async findOpenPull(path, { path: headPath, branch }) {
      for await (const { items } of pages(listOf(pullShape), listing(path, 'open'))) {
        const found = items.find(
          ({ head }) => head.label === branch && isSameName(head.repo?.full_name ?? '', headPath),
        );
        if (found) return toPull(found);
      }
      return null;
    },

    async createPull(path, { head, base, body, ...title }) {
      const source = isSameName(head.path, path) ? head.branch : `${head.path.split('/')[0]}:${head.branch}`;
      const fields = { head: source, base, title: markedTitle(title), body };
      return toPull(await read(pullShape, api.repos.repoCreatePullRequest(...ownerAndName(path), fields)));
    },

    async editPull(path, number, { title, body, isDraft }) {
      const fields: { title?: string; body?: string } = { body };
      if (title !== undefined || isDraft !== undefined) {
        const current = await pull(path, number);
        fields.title = markedTitle({ title: title ?? current.title, isDraft: isDraft ?? current.isDraft });
      }
      return toPull(await read(pullShape, api.repos.repoEditPullRequest(...ownerAndName(path), number, fields)));
    },

    async mergePull(path, number, { method, commit }) {
      const merge = () =>
        api.repos.repoMergePullRequest(...ownerAndName(path), number, { Do: method, head_commit_id: commit });
      for (const wait of CHECK_WAITS_MS) {
        try {
          await merge();
          return;
        } catch (error) {
          const isChecking =
            error instanceof ForgeError && error.failure === 'refused' && STILL_CHECKING.test(error.message);
          if (!isChecking) throw error;
        }
        await new Promise<void>((resolve) => clock.after(wait, resolve));
      }
      await merge();
    },
  } satisfies Partial<ForgeClient>;
}

import type { Octokit } from '@octokit/rest';
import type { ForgeClient } from '../forge-client';
import { isSameName } from '../same-name';
import { repositoryAt } from './github-api';
import type { GitHubGraphql } from './github-graphql';
import { toPull } from './github-shapes';
import { readPages } from './read-pages';

/** Each pull request carries two whole repositories, so a page of 100 has megabytes. */
const PAGE_SIZE = 50;

type Pulls = Pick<
  ForgeClient,
  'pull' | 'listPulls' | 'pullsChangedSince' | 'findOpenPull' | 'createPull' | 'editPull' | 'mergePull'
>;

export function gitHubPulls({ rest }: Octokit, graphql: GitHubGraphql): Pulls {
  const lastChangedFirst = (path: string, state: 'open' | 'all') => {
    const query = { ...repositoryAt(path), state, sort: 'updated', direction: 'desc' } as const;
    return (paging: object) => rest.pulls.list({ ...query, ...paging });
  };

  const read = async (path: string, number: number) =>
    (await rest.pulls.get({ ...repositoryAt(path), pull_number: number })).data;

  return {
    pull: async (path, number) => toPull(await read(path, number)),

    async listPulls(path, { limit }) {
      return (await readPages(lastChangedFirst(path, 'open'), { pageSize: PAGE_SIZE, limit })).map(toPull);
    },

    // The time is not in the request, so the same one is sent at each poll, and its answer can be "not modified".
    async pullsChangedSince(path, since) {
      const changed = await readPages(lastChangedFirst(path, 'all'), {
        pageSize: PAGE_SIZE,
        endsAt: (pull) => Date.parse(pull.updated_at) < Date.parse(since),
      });
      return changed.map(toPull);
    },

    async findOpenPull(path, head) {
      const { data } = await rest.pulls.list({
        ...repositoryAt(path),
        state: 'open',
        head: `${repositoryAt(head.path).owner}:${head.branch}`,
      });
      // One owner can have both a repository and a fork of it.
      const isFork = !isSameName(head.path, path);
      return data.map(toPull).find((pull) => pull.head.branch === head.branch && pull.head.isFork === isFork) ?? null;
    },

    async createPull(path, { title, body, isDraft, head, base }) {
      const target = repositoryAt(path);
      const source = repositoryAt(head.path);
      const isOwnersFork = source.owner === target.owner && source.repo !== target.repo;
      const { data } = await rest.pulls.create({
        ...target,
        title,
        body,
        draft: isDraft,
        base,
        head: `${source.owner}:${head.branch}`,
        head_repo: isOwnersFork ? head.path : undefined,
      });
      return toPull(data);
    },

    async editPull(path, number, { title, body, isDraft }) {
      const pull =
        title === undefined && body === undefined
          ? await read(path, number)
          : (await rest.pulls.update({ ...repositoryAt(path), pull_number: number, title, body })).data;
      if (isDraft === undefined || isDraft === (pull.draft ?? false)) return toPull(pull);
      await graphql.setDraft(pull.node_id, isDraft);
      return toPull(await read(path, number));
    },

    async mergePull(path, number, { method, commit }) {
      await rest.pulls.merge({ ...repositoryAt(path), pull_number: number, merge_method: method, sha: commit });
    },
  };
}

import type { ProjectSchema } from '@gitbeaker/rest';
import type { MergeMethod } from '@/domain/pull-request';
import type { ForgeClient, ForgeRepository } from '../forge-client';
import { isSameName } from '../same-name';
import { nullIfNotFound } from './failures';
import { type GitLabApi, onePage } from './gitlab-api';
import { readPages } from './read-pages';

/** The lowest role that can push. */
const DEVELOPER = 30;

/** The project decides between a merge commit and a fast-forward. One who merges can choose only to squash. */
export function mergeMethodsOf(project: ProjectSchema): MergeMethod[] {
  const unsquashed = project.merge_method === 'ff' ? 'rebase' : 'merge';
  if (project.squash_option === 'always') return ['squash'];
  return project.squash_option === 'never' ? [unsquashed] : [unsquashed, 'squash'];
}

const toRepository = (project: ProjectSchema): ForgeRepository => ({
  path: project.path_with_namespace,
  description: project.description ?? '',
  url: project.web_url,
  cloneUrl: project.http_url_to_repo,
  // It is left out for those who may not read the code.
  defaultBranch: project.default_branch ?? '',
  isPrivate: project.visibility !== 'public',
  mergeMethods: mergeMethodsOf(project),
});

export function gitLabProjects(api: GitLabApi): Pick<ForgeClient, 'listRepositories' | 'repository' | 'canWrite'> {
  return {
    async listRepositories({ search, limit }) {
      const query = {
        membership: true,
        search: search.trim() || undefined,
        searchNamespaces: true,
        orderBy: 'last_activity_at',
      } as const;
      const projects = await readPages((paging) => api.Projects.all({ ...query, ...onePage(paging) }), { limit });
      return projects.map(toRepository);
    },

    repository: async (path) => toRepository(await api.Projects.show(path)),

    async canWrite(path, login) {
      const users = await api.Users.all({ username: login, page: 1 });
      const user = users.find(({ username }) => isSameName(username, login));
      const member =
        user && (await api.ProjectMembers.show(path, user.id, { includeInherited: true }).catch(nullIfNotFound));
      return member?.state === 'active' && member.access_level >= DEVELOPER;
    },
  };
}

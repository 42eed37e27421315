import { z } from 'zod';
import { phrase } from '@/domain/phrase';
import type { ForgeClient } from '../forge-client';
import { ForgeError } from '../forge-error';
import { isSameName } from '../same-name';
import { type GiteaApi, ifShown, orElse, ownerAndName, read, readAll } from './gitea-api';
import { listOf, login, repositoryShape } from './gitea-shapes';

const WRITING = ['write', 'admin', 'owner'];
/** No account can have this name. */
const NOBODY = '-';

const accountShape = z.object({ id: z.number(), login: z.string() });
const permissionShape = z.object({ permission: z.string() });
const foundShape = z.object({ data: listOf(repositoryShape) }).transform(({ data }) => data);
const teamShape = z.object({
  id: z.number(),
  permission: z.string(),
  units_map: z.record(z.string(), z.string()).nullish(),
});

export function giteaAccess(api: GiteaApi) {
  const currentAccount = () => read(accountShape, api.user.userGetCurrent());

  /** Gitea shows a token's scopes only when it refuses, and it checks them before it looks for the repository. */
  async function requireWriteScopes() {
    await orElse(api.repos.repoCreatePullRequest(NOBODY, NOBODY, {}), ['not_found'], null);
    await orElse(api.repos.issueCreateComment(NOBODY, NOBODY, 1, { body: '' }), ['not_found'], null);
  }

  const permissionOf = (path: string, user: string) =>
    ifShown(read(permissionShape, api.repos.repoGetRepoPermissions(...ownerAndName(path), encodeURIComponent(user))));

  const membersOf = ({ id }: { id: number }) =>
    ifShown(readAll(listOf(login), (paging) => api.teams.orgListTeamMembers(id, paging)));

  /**
   * No one answer tells. A permission is shown only to administrators, and leaves out what a team may do to the code.
   * The assignees are shown to all, but include the teams that only read. A team's members are shown to its own.
   */
  async function canWrite(path: string, user: string) {
    const repository = ownerAndName(path);
    const isUser = (name: string) => isSameName(name, user);
    const answer = await permissionOf(path, user);
    if (answer && WRITING.includes(answer.permission)) return true;
    if (!(await read(listOf(login), api.repos.repoGetAssignees(...repository))).some(isUser)) return false;

    // For a repository that no organization owns, the request is refused.
    const teams = await orElse(read(listOf(teamShape), api.repos.repoListTeams(...repository)), ['refused'], []);
    const writingTeams = teams.filter((team) => WRITING.includes(team.units_map?.['repo.code'] ?? team.permission));
    if (writingTeams.length === teams.length) return true;
    const members = await Promise.all(writingTeams.map(membersOf));
    if (members.some((names) => names?.some(isUser))) return true;
    if (answer && !members.includes(null)) return false;
    throw new ForgeError(
      'refused',
      phrase`Gitea does not tell this token whether ${user} can write to ${path}. Give it the scope read:organization, and make its account an owner of the organization.`,
    );
  }

  return {
    async account() {
      const account = await currentAccount();
      await requireWriteScopes();
      return { login: account.login };
    },

    async listRepositories({ search, limit }) {
      // Without `uid`, every public repository is found.
      const query = { q: search, uid: (await currentAccount()).id, sort: 'updated', order: 'desc' };
      return readAll(foundShape, (paging) => api.repos.repoSearch({ ...query, ...paging }), limit);
    },

    repository: (path) => read(repositoryShape, api.repos.repoGet(...ownerAndName(path))),

    canWrite,
  } satisfies Partial<ForgeClient>;
}

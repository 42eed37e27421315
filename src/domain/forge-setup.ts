// What a person sets up on the forge's own pages, in the words that those pages use.

import type { ForgeKind } from './forge';

export const tokenScopes: Record<ForgeKind, string[]> = {
  github: ['repo'],
  gitlab: ['api', 'write_repository'],
  gitea: ['write:repository', 'write:issue', 'read:user', 'read:organization'],
};

/** The page on which a token is made, filled in where the forge allows that. */
export function newTokenUrl(kind: ForgeKind, forgeUrl: string) {
  const scopes = tokenScopes[kind].join(',');
  const paths: Record<ForgeKind, string> = {
    github: `/settings/tokens/new?description=Taskproof&scopes=${scopes}`,
    gitlab: `/-/user_settings/personal_access_tokens?name=Taskproof&scopes=${scopes}`,
    gitea: '/user/settings/applications',
  };
  return forgeUrl + paths[kind];
}

export const webhookEvents: Record<ForgeKind, string[]> = {
  github: [
    'Pushes',
    'Pull requests',
    'Pull request reviews',
    'Pull request review comments',
    'Issues',
    'Issue comments',
    'Statuses',
    'Check runs',
  ],
  gitlab: ['Push events', 'Comments', 'Issue events', 'Merge request events', 'Pipeline events'],
  gitea: ['All Events'],
};

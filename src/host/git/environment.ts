import { childEnvironment, type Environment } from '@/common/environment';

/** git, its hooks and its filters see only this. */
export const gitEnvironment = (source: Environment): Environment => ({
  ...childEnvironment(source, [
    'GIT_CONFIG_*',
    'GIT_AUTHOR_*',
    'GIT_COMMITTER_*',
    'GIT_SSH*',
    'GIT_SSL_*',
    'GNUPGHOME',
  ]),
  GIT_TERMINAL_PROMPT: '0',
  // Reading never takes the index lock from under an agent.
  GIT_OPTIONAL_LOCKS: '0',
});

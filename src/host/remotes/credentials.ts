import type { Environment } from '@/common/environment';
import type { GitCredential } from './remotes';

type Setting = [key: string, value: string];

/** These would run a repository's own programs, which inherit git's variables. */
const NO_HOOKS: Setting[] = [
  ['core.hooksPath', '/dev/null'],
  ['core.fsmonitor', 'false'],
];

const usernameVariable = (index: number) => `TASKPROOF_GIT_USERNAME_${index}`;
const tokenVariable = (index: number) => `TASKPROOF_GIT_TOKEN_${index}`;

/**
 * A helper, and not `http.extraHeader`: git keeps sending a header after a redirect to another host, but it asks for
 * a helper anew. `printf` is built into the shell, so the token is in no command line.
 */
function helperSettings({ url }: GitCredential, index: number): Setting[] {
  const answer = `printf 'username=%s\\npassword=%s\\n' "$${usernameVariable(index)}" "$${tokenVariable(index)}"`;
  return [
    // An empty value drops the helpers named before it, which git would tell to store the token.
    [`credential.${url}.helper`, ''],
    [`credential.${url}.helper`, `!answer() { if test "$1" = get; then ${answer}; fi; }; answer`],
    // Git LFS otherwise asks without the path, and a forge may be served under one.
    [`credential.${url}.useHttpPath`, 'true'],
  ];
}

/** `env`, with git settings added after those that it has. */
function withGitSettings(env: Environment, settings: Setting[]): Environment {
  const earlier = Number.parseInt(env.GIT_CONFIG_COUNT ?? '', 10) || 0;
  const added = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${earlier + index}`, key],
    [`GIT_CONFIG_VALUE_${earlier + index}`, value],
  ]);
  return { ...env, ...Object.fromEntries(added), GIT_CONFIG_COUNT: String(earlier + settings.length) };
}

/**
 * `env`, for one git command that talks to a remote. Hooks are off in it, so run a hook such as `pre-push` beforehand,
 * without this. It is only for git outside a sandbox. Other addresses, SSH ones too, are reached as without it.
 */
export function withCredentials(env: Environment, credentials: GitCredential[]): Environment {
  const values = credentials.flatMap(({ username, token }, index) => [
    [usernameVariable(index), username],
    [tokenVariable(index), token],
  ]);
  return {
    ...withGitSettings(env, [...NO_HOOKS, ...credentials.flatMap(helperSettings)]),
    ...Object.fromEntries(values),
    // git reads this after the settings above, so it could undo them. Only a parent git's `-c` sets it.
    GIT_CONFIG_PARAMETERS: undefined,
  };
}

/** Those that git could use for a remote's address, as `git remote get-url` gives it. None for SSH or a folder. */
export function credentialsFor(remoteUrl: string, credentials: GitCredential[]) {
  if (!URL.canParse(remoteUrl)) return [];
  const { origin, pathname } = new URL(remoteUrl);
  return credentials.filter(({ url }) => {
    const forge = new URL(url);
    return forge.origin === origin && pathname.startsWith(forge.pathname.replace(/\/?$/, '/'));
  });
}

/** For a command's `variables`, so that tokens are masked before its output is cut, which could leave half of one. */
export const maskedVariables = (credentials: GitCredential[]) =>
  credentials.map(({ token }, index) => ({ name: `TASKPROOF_MASKED_${index}`, value: token, isSecret: true }));

/** For git's output, which repeats what a remote says, and may show an address with a password in it. */
export function withoutSecrets(output: string, credentials: GitCredential[]) {
  const secrets = credentials.flatMap(({ username, token }) => [
    Buffer.from(`${username}:${token}`).toString('base64'),
    token,
  ]);
  const masked = secrets.filter(Boolean).reduce((text, secret) => text.replaceAll(secret, '***'), output);
  return masked.replace(/\b(https?:\/\/)[^\s/]+@/gi, '$1');
}

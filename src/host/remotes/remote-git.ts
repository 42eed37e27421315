import { Alarm, type Clock } from '@/common/clock';
import type { Environment } from '@/common/environment';
import type { RemoteProblem } from '@/domain/repository-remote';
import type { HostContext } from '../context';
import { gitEnvironment } from '../git/environment';
import { credentialsFor, maskedVariables, withCredentials, withoutSecrets } from './credentials';
import { problemIn } from './git-output';
import type { RemoteAccess } from './remotes';

/** git reports its progress, so a large transfer is not silent. */
const SILENCE_MS = 2 * 60_000;
const LONGEST_SECONDS = 60 * 60;

/** It has no terminal either, so ssh cannot ask for a passphrase. */
const NO_PROMPTS = { GIT_ASKPASS: '', SSH_ASKPASS_REQUIRE: 'never', GCM_INTERACTIVE: 'never' };

interface RemoteCommand {
  cwd: string;
  args: string[];
  url: string;
  /** The repository's `core.sshCommand`. */
  sshCommand?: string | null;
  env?: Environment;
  onOutput?(text: string): void;
}

/** Has OpenSSH offer no security key. Another program is left as it is, since it may not know the option. */
function withoutHardwareKeys(env: Environment, configured: string | null = null): Environment {
  const command = env.GIT_SSH_COMMAND ?? configured ?? (env.GIT_SSH ? '' : 'ssh');
  if (!/^(\S*\/)?ssh(\s|$)/.test(command)) return env;
  return { ...env, GIT_SSH_COMMAND: `${command} -o 'PubkeyAcceptedKeyTypes=-*sk-*'` };
}

/** Runs one git command that reaches a remote, with no hook and no prompt. Returns why it failed, if it did. */
export async function runRemoteGit(
  context: HostContext,
  clock: Clock,
  { cwd, args, url, sshCommand, env, onOutput }: RemoteCommand,
  { projectId, isUnattended, signal, ...access }: RemoteAccess,
): Promise<RemoteProblem | null> {
  signal.throwIfAborted();
  const credentials = credentialsFor(url, access.credentials);
  const variables = { ...gitEnvironment(context.env), ...NO_PROMPTS, LC_ALL: 'C', ...env };
  const silence = new AbortController();
  const alarm = new Alarm(clock);
  const awaitOutput = () => alarm.set(SILENCE_MS, () => silence.abort());
  awaitOutput();
  const { ok, output, timedOut } = await context
    .run({
      projectId,
      workspace: null,
      purpose: 'other',
      argv: ['git', ...args],
      cwd,
      env: withCredentials(isUnattended ? withoutHardwareKeys(variables, sshCommand) : variables, credentials),
      variables: maskedVariables(credentials),
      seconds: LONGEST_SECONDS,
      signal: AbortSignal.any([signal, silence.signal]),
      onOutput(text) {
        awaitOutput();
        onOutput?.(text);
      },
    })
    .finally(() => alarm.clear());
  if (ok) return null;
  signal.throwIfAborted();
  if (timedOut || silence.signal.aborted) return { cause: 'silent', detail: '' };
  const problem = problemIn(withoutSecrets(output, credentials), { usedToken: credentials.length > 0 });
  const login = problem.cause === 'token' && credentials[0]?.personalLogin;
  return login ? { ...problem, detail: `${problem.detail}\nThis was the personal token of ${login}.` } : problem;
}

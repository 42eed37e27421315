// Signs in an agent that runs without a sandbox. It keeps that sign-in where it always does, in the server's home folder.
import { homedir } from 'node:os';
import type { Clock } from '@/common/clock';
import type { AgentKind } from '@/domain/agent';
import type { SignInMethod } from '@/domain/agent-account';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import type { CommandResult, Host, Launch } from '@/host/host';
import { SignInConnection } from '../acp/sign-in-connection';
import { Terminal } from '../workspaces/terminal';
import type { LaunchPlan } from './agents';
import { withoutKeys } from './api-keys';
import { builtInOf } from './catalogue';
import { LinkSignIn } from './link-sign-in';
import type { Programs } from './programs';

const CODEX_DEVICE_CODE = 'chat-gpt-device-code';
const STATUS_SECONDS = 30;

interface Deps {
  host: Host;
  clock: Clock;
  programs: Programs;
}

type Method = SignInMethod & Pick<Launch, 'argv' | 'env'>;

const launchOf = ({ agent }: LaunchPlan, { argv, env }: Pick<Launch, 'argv' | 'env'>): Launch => ({
  projectId: agent.projectId,
  workspace: null,
  purpose: 'agent',
  // Agents read settings from the folder in which they start, so it must not be one that others can write.
  cwd: env.HOME ?? homedir(),
  argv,
  env,
});

/** The one way that is known to need no browser on the server. A key is left out, as it would stand in for a sign-in. */
function builtInMethod({ programs }: Deps, { agent, argv, env }: LaunchPlan): Method | null {
  const builtIn = builtInOf(agent.kind);
  if (!builtIn) return null;
  const label = { name: builtIn.name, description: null };
  if (agent.kind === 'codex') return { ...label, id: CODEX_DEVICE_CODE, type: 'agent', argv, env };
  const { program } = programs.locate({ ...agent, argv: null });
  if (!program) return null;
  const { args = builtIn.signIn, env: settings } = builtIn.signInByCode ?? {};
  return {
    ...label,
    id: 'login',
    type: 'terminal',
    argv: [program, ...args],
    env: { ...withoutKeys(env), ...settings },
  };
}

async function advertisedMethods({ host, clock }: Deps, plan: LaunchPlan): Promise<Method[]> {
  const child = await host.launch(launchOf(plan, plan));
  const methods = await new SignInConnection(child, clock).initialize().finally(() => child.end());
  return methods.map(({ args, env, ...method }) =>
    method.type === 'terminal'
      ? { ...method, argv: [...plan.argv, ...args], env: { ...plan.env, ...env } }
      : { ...method, argv: plan.argv, env: plan.env },
  );
}

export async function serverSignInMethods(deps: Deps, plan: LaunchPlan) {
  const known = builtInMethod(deps, plan);
  const methods = known ? [known] : await advertisedMethods(deps, plan);
  if (methods.length > 0) return methods;
  throw new AppError(
    'precondition',
    phrase`${plan.agent.name} offers no way to sign in. Sign in to it on the server, or name its key’s variable in its profile.`,
  );
}

export async function startServerSignIn(deps: Deps, plan: LaunchPlan, methodId: string) {
  const methods = await serverSignInMethods(deps, plan);
  const method = methods.find(({ id }) => id === methodId);
  if (!method) {
    const offered = methods.map(({ id }) => id).join(', ');
    throw new AppError(
      'validation',
      phrase`${plan.agent.name} has no sign-in method "${methodId}". It offers: ${offered}.`,
    );
  }
  const { host, clock } = deps;
  const launch = launchOf(plan, method);
  if (method.type === 'agent') return new LinkSignIn(await host.launch(launch), clock, method.id);
  return new Terminal(
    (onOutput) => host.terminal(launch, onOutput),
    () => {},
  );
}

/** These open a conversation even when they are signed out, so a check does not show that. Their own commands do. */
const statusCommands: Partial<Record<AgentKind, { args: string[]; isSignedOut(result: CommandResult): boolean }>> = {
  claude: { args: ['--cli', 'auth', 'status'], isSignedOut: ({ ok }) => !ok },
  opencode: { args: ['auth', 'list'], isSignedOut: ({ ok, output }) => !ok || /(?<!\d)0 credentials/.test(output) },
};

export async function saysSignedOut({ host, programs }: Deps, plan: LaunchPlan) {
  const command = statusCommands[plan.agent.kind];
  const { program } = programs.locate({ ...plan.agent, argv: null });
  if (!command || !program) return false;
  const launch = launchOf(plan, { argv: [program, ...command.args], env: withoutKeys(plan.env) });
  const result = await host.run({ ...launch, seconds: STATUS_SECONDS });
  if (!result.timedOut) return command.isSignedOut(result);
  throw new AppError(
    'unavailable',
    phrase`${plan.agent.name} did not say within ${STATUS_SECONDS} seconds whether it is signed in. Its next turn will show.`,
  );
}

import { digest } from '@/common/secret';
import type { SessionAccount } from '@/domain/usage-limit';
import type { AccountRef } from '@/host/host';
import type { AgentRow } from './agents';

type Profile = Pick<AgentRow, 'kind' | 'argv' | 'envNames' | 'model'>;

/** Gemini counts each model apart, and OpenCode reaches many providers, which it names in front of the model. */
function allowanceOf({ kind, model }: Profile) {
  if (kind === 'gemini') return model;
  return kind === 'opencode' ? model?.split('/')[0] : null;
}

/** Profiles with another command or other variables may read another key, so they count as another account. */
function keyOf(profile: Profile, signIn: string) {
  const { kind, argv, envNames } = profile;
  return digest(JSON.stringify([kind, argv, envNames.toSorted(), allowanceOf(profile), signIn]));
}

const SERVER = 'server';
const SANDBOX_KEY = 'sandbox key';
const PROJECT = 'project';

/** The account of a process that is about to start. `sandbox.account` is missing if it gets an API key. */
export function accountOf(
  profile: Profile,
  sandbox: { account?: AccountRef; holderId: string | null } | null,
): SessionAccount {
  if (!sandbox) return { key: keyOf(profile, SERVER), holderId: null };
  const { account, holderId } = sandbox;
  return { key: keyOf(profile, account ? (account.userId ?? PROJECT) : SANDBOX_KEY), holderId };
}

/** Every account that a start of the profile might use. Which one it is, only the host can tell. */
export function possibleAccountKeys(profile: Profile, sandbox: { holderId: string | null } | null) {
  const signIns = sandbox ? [SANDBOX_KEY, PROJECT, sandbox.holderId ?? PROJECT] : [SERVER];
  return signIns.map((signIn) => keyOf(profile, signIn));
}

import { and, eq, ne } from 'drizzle-orm';
import { isBuiltIn } from '@/domain/agent';
import type { AccountRef, Host, Launch } from '@/host/host';
import type { Db } from '../db/database';
import { members } from '../db/schema/team';
import type { AgentRow, LaunchPlan } from './agents';
import { withholdKeys, withoutKeys } from './api-keys';

interface Deps {
  db: Db;
  host: Host;
}

/** Asked at each start, because a crash can come between someone's removal and that of their accounts. */
async function isWorking(db: Db, projectId: string, userId: string) {
  const working = and(eq(members.projectId, projectId), eq(members.userId, userId), ne(members.role, 'viewer'));
  return (await db.$count(members, working)) > 0;
}

async function findAccount({ db, host }: Deps, { projectId, kind }: AgentRow, userId: string | null) {
  if (!isBuiltIn(kind)) return undefined;
  const holders = userId && (await isWorking(db, projectId, userId)) ? [userId, null] : [null];
  for (const holder of holders) {
    const account: AccountRef = { projectId, userId: holder, kind };
    if (await host.accounts.isSignedIn(account)) return account;
  }
  return undefined;
}

/** How a sandboxed agent reaches its model: with this person's account, else the project's, else an API key. */
export async function sandboxAccess(
  deps: Deps,
  plan: LaunchPlan,
  userId: string | null,
): Promise<Pick<Launch, 'env' | 'agentKind' | 'account' | 'providerKeys'>> {
  const { kind } = plan.agent;
  const agentKind = isBuiltIn(kind) ? kind : undefined;
  const { env } = plan;
  // A sign-in file is never copied, so it serves only on the server.
  const account = plan.isOnRunner ? undefined : await findAccount(deps, plan.agent, userId);
  // Most agents would prefer a key to the account.
  if (account) return { agentKind, account, env: withoutKeys(env) };
  return { agentKind, ...withholdKeys(kind, env, deps.host.accounts.providerUrl) };
}

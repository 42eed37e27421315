import { setMaxListeners } from 'node:events';
import { type Clock, within } from '@/common/clock';
import { atField } from '@/domain/error';
import type { ForgeKind, ForgeLink } from '@/domain/forge';
import { locateRemote } from '@/domain/forge-address';
import { inEnglish, joinPhrases, phrase } from '@/domain/phrase';
import type { GitCredential } from '@/host/host';
import type { DataFolder } from '../data-folder';
import type { Db } from '../db/database';
import { forges } from '../db/schema/forges';
import type { EventLog } from '../live/event-log';
import type { ForgeConnection } from './clients/connection';
import { type ForgeAccess, placeOf, readAccess } from './forge-access';
import type { ForgeClient } from './forge-client';
import { ForgeError } from './forge-error';
import { clearProblem, isWaiting, storeProblem } from './forge-problems';
import { listForges, readForgeRow, readForgeRows } from './forge-rows';
import { TokenCipher } from './token-cipher';

/** Whose token a call uses: that person's if they have one, and else the project's. */
export interface ForgeUser {
  projectId: string;
  userId: string | null;
}

/** The account on the forge that a call acts as. */
export interface ForgeAccount {
  login: string;
  isPersonal: boolean;
}

type ClientMaker = (connection: ForgeConnection) => ForgeClient;

/** Each brings a large library, which a server without that kind of forge need not load. */
const loadClientMaker: Record<ForgeKind, () => Promise<ClientMaker>> = {
  github: async () => (await import('./clients/github')).createGitHubClient,
  gitlab: async () => (await import('./clients/gitlab')).createGitLabClient,
  gitea: async () => (await import('./clients/gitea')).createGiteaClient,
};

/** The name that git sends with a token. Gitea takes the account's own. */
const gitUsernames: Partial<Record<ForgeKind, string>> = { github: 'x-access-token', gitlab: 'oauth2' };

const UNREADABLE_TOKEN = phrase`The stored token cannot be decrypted, because the data folder’s forge-tokens.key is missing or is another one, as after a restore. Enter the token again in Settings, or put that file back.`;

/** How long a call that failed waits to learn whether the whole forge does. */
const CONFIRMATION_MS = 5000;

/** The only holder of forges' tokens. */
export class Forges {
  readonly cipher: TokenCipher;
  private readonly closing = new AbortController();
  private readonly clients = new Map<string, { encryptedToken: string; client: ForgeClient }>();

  constructor(private readonly deps: { db: Db; log: EventLog; clock: Clock; folder: DataFolder }) {
    this.cipher = new TokenCipher(deps.folder.forgeKey);
    setMaxListeners(0, this.closing.signal);
  }

  /** The project's forge, and the repository on it, that a remote's address leads to. Its path is in lower case. */
  async locate(projectId: string, remoteUrl: string): Promise<ForgeLink | null> {
    return locateRemote(await readForgeRows(this.deps.db, projectId), remoteUrl);
  }

  /** It stores and shows a problem that `work` meets, clears it on success, and asks nothing before a limit resets. */
  async call<Result>(
    user: ForgeUser,
    forgeId: string,
    work: (client: ForgeClient, account: ForgeAccount) => Promise<Result>,
  ): Promise<Result> {
    const { db, clock } = this.deps;
    const access = await readAccess(db, await readForgeRow(db, user.projectId, forgeId), user.userId);
    try {
      for (const problem of [access.outage, access.tokenProblem]) {
        if (isWaiting(problem, clock.now())) {
          throw new ForgeError(problem.cause, problem.phrase ?? problem.message, new Date(problem.retryAt));
        }
      }
      const client = await this.clientFor(access);
      const account = { login: access.login, isPersonal: access.userId !== null };
      const result = await work(client, account).catch(async (error) => {
        if (error instanceof ForgeError) await this.noteFailure(access, client, error);
        throw error;
      });
      await this.noteSuccess(access, client);
      return result;
    } catch (error) {
      throw nameOwnToken(access, error);
    }
  }

  /** One for each of the project's forges whose token can be decrypted. */
  async gitCredentials(user: ForgeUser): Promise<GitCredential[]> {
    const credentials: GitCredential[] = [];
    for (const forge of await readForgeRows(this.deps.db, user.projectId)) {
      const access = await readAccess(this.deps.db, forge, user.userId);
      const token = await this.readToken(access);
      if (!token) continue;
      credentials.push({
        url: forge.url,
        username: gitUsernames[forge.kind] ?? access.login,
        token,
        personalLogin: access.userId ? access.login : undefined,
      });
    }
    return credentials;
  }

  /** Whose a token is that is not stored yet. */
  async accountOf(forge: { kind: ForgeKind; url: string }, token: string) {
    const createClient = await loadClientMaker[forge.kind]();
    const client = createClient(this.connectionTo(forge, token));
    return client.account().catch((error) => {
      if (!(error instanceof ForgeError)) throw error;
      throw atField(error.failure === 'token' || error.failure === 'scope' ? 'token' : 'url', error);
    });
  }

  /** Shows which tokens cannot be decrypted, before anyone needs them. It asks no forge. */
  async findUnreadableTokens() {
    const { db } = this.deps;
    for (const { projectId } of await db.selectDistinct({ projectId: forges.projectId }).from(forges)) {
      const holders = (await listForges(db, projectId)).flatMap((forge) => forge.personalTokens);
      for (const userId of new Set([null, ...holders.map((holder) => holder.userId)])) {
        await this.gitCredentials({ projectId, userId });
      }
    }
  }

  /** Drops the client of a token that was removed, or of all the forge's tokens. */
  forget(forgeId: string, userId = '') {
    for (const key of this.clients.keys()) {
      if (key.startsWith(`${forgeId} ${userId}`)) this.clients.delete(key);
    }
  }

  async close() {
    this.closing.abort();
  }

  private connectionTo({ url }: { url: string }, token: string): ForgeConnection {
    return { url, token, clock: this.deps.clock, signal: this.closing.signal };
  }

  private async readToken(access: ForgeAccess) {
    const token = await this.cipher.decrypt(access.encryptedToken, placeOf(access));
    if (token === null) {
      const message = inEnglish(UNREADABLE_TOKEN);
      await storeProblem(this.deps.log, access, { cause: 'token', message, phrase: UNREADABLE_TOKEN, retryAt: null });
    }
    return token;
  }

  private async clientFor(access: ForgeAccess) {
    const token = await this.readToken(access);
    if (token === null) throw new ForgeError('token', UNREADABLE_TOKEN);
    const { forge, userId, encryptedToken } = access;
    // Before the look-up, so that two first calls share one client.
    const createClient = await loadClientMaker[forge.kind]();
    const key = `${forge.id} ${userId}`;
    const known = this.clients.get(key);
    if (known?.encryptedToken === encryptedToken) return known.client;
    const client = createClient(this.connectionTo(forge, token));
    this.clients.set(key, { encryptedToken, client });
    return client;
  }

  private async noteSuccess(access: ForgeAccess, client: ForgeClient) {
    const { log } = this.deps;
    const { outage, tokenProblem } = access;
    if (outage) await clearProblem(log, access, outage);
    // A token that lacks one scope still serves for the calls that need another.
    if (!tokenProblem || (tokenProblem.cause === 'scope' && (await accountFailure(client)))) return;
    await clearProblem(log, access, tokenProblem);
  }

  /** One repository can deny a right, fail or hang while the rest of the forge is well. That is the caller's to show. */
  private async noteFailure(access: ForgeAccess, client: ForgeClient, error: ForgeError) {
    const { log } = this.deps;
    if (error.failure !== 'away' && access.outage) await clearProblem(log, access, access.outage);
    const mayBeLocal = !error.retryAt && (error.failure === 'scope' || (error.failure === 'away' && !access.outage));
    const general = mayBeLocal ? await this.confirm(client, error) : error;
    if (!general || this.closing.signal.aborted) return;
    const { failure, message, retryAt } = general;
    if (failure === 'not_found' || failure === 'refused') return;
    await storeProblem(log, access, {
      cause: failure,
      message,
      phrase: general.phrase,
      retryAt: retryAt?.toISOString() ?? null,
    });
  }

  /** A forge that is slow with this too is taken to be away, but no token is blamed for it. */
  private confirm(client: ForgeClient, error: ForgeError) {
    const ifSlow = error.failure === 'away' ? error : null;
    return within(this.deps.clock, CONFIRMATION_MS, accountFailure(client), () => ifSlow);
  }
}

/** The account concerns no repository, so what is wrong with reading it is wrong with the whole forge or token. */
const accountFailure = (client: ForgeClient) =>
  client.account().then(
    () => null,
    (error) => (error instanceof ForgeError ? error : null),
  );

function nameOwnToken({ userId, login }: ForgeAccess, error: unknown) {
  if (userId === null || !(error instanceof ForgeError)) return error;
  if (error.failure !== 'token' && error.failure !== 'scope' && error.failure !== 'rate_limit') return error;
  const message = joinPhrases([
    error.phrase,
    phrase`This was the personal token of ${login ?? ''}, not the project’s.`,
  ]);
  return new ForgeError(error.failure, message, error.retryAt);
}

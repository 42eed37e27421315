import type { Clock } from '@/common/clock';
import { digest, newSecret } from '@/common/secret';
import { hasRole } from '@/domain/access';
import { limits } from '@/domain/limits';
import type { Authenticator, Credentials } from '../team/authenticator';
import type { Framing } from './headers';

/** A sign-in also ends by age, which nothing announces. */
const CHECK_EVERY_MS = 60_000;

interface Connection {
  destroy(): unknown;
  once(event: 'close', listener: () => void): unknown;
}

interface Ticket {
  holder: Credentials;
  pageOrigin: string;
  path: string;
  expiresAt: number;
}

/** Lets a browser in on behalf of the sign-in or token that asked for its ticket. */
interface Pass {
  holder: Credentials;
  pageOrigins: Set<string>;
  isCrossSite?: boolean;
  connections: Set<Connection>;
  userId?: string;
  lastCheck?: { at: number; isMember: Promise<boolean> };
}

interface PassesDeps {
  clock: Clock;
  authenticator: Authenticator;
  /** With one key for all previews, a browser needs one cookie, however many it opens. */
  key: string;
}

/** Who may see one preview. */
export class Passes {
  private readonly tickets = new Map<string, Ticket>();
  /** By the secret in the browser's cookie. */
  private readonly passes = new Map<string, Pass>();

  constructor(private readonly deps: PassesDeps) {}

  issueTicket(holder: Credentials, pageOrigin: string, path: string) {
    const now = this.now();
    for (const [secret, { expiresAt }] of this.tickets) if (expiresAt <= now) this.tickets.delete(secret);
    const secret = newSecret();
    this.tickets.set(secret, { holder, pageOrigin, path, expiresAt: now + limits.previewTicketSeconds * 1000 });
    return secret;
  }

  /** Uses the ticket up. Returns the cookie's secret and where to go, or null if the ticket is no good. */
  async redeem(ticketSecret: string, { isCrossSite }: Pick<Framing, 'isCrossSite'>) {
    const ticket = this.tickets.get(ticketSecret);
    this.tickets.delete(ticketSecret);
    if (!ticket || ticket.expiresAt <= this.now()) return null;
    const { holder, pageOrigin, path } = ticket;
    const secret = digest(`${this.deps.key} ${holder.bearer ?? holder.cookie}`);
    const pass: Pass = this.passes.get(secret) ?? { holder, pageOrigins: new Set(), connections: new Set() };
    this.passes.set(secret, pass);
    pass.pageOrigins.add(pageOrigin);
    pass.isCrossSite ||= isCrossSite;
    return (await this.check(pass)) ? { secret, path } : null;
  }

  /** Returns where the answer is shown, or null to refuse. The connection ends when its pass does. */
  async admit(secrets: string[], connection: Connection): Promise<Framing | null> {
    for (const secret of secrets) {
      const pass = this.passes.get(secret);
      if (!pass) continue;
      const { lastCheck } = pass;
      const isRecent = lastCheck !== undefined && this.now() - lastCheck.at < CHECK_EVERY_MS;
      const isMember = await (isRecent ? lastCheck.isMember : this.check(pass));
      if (!isMember || this.passes.get(secret) !== pass) continue;
      pass.connections.add(connection);
      connection.once('close', () => pass.connections.delete(connection));
      return { pageOrigins: [...pass.pageOrigins], isCrossSite: pass.isCrossSite === true };
    }
    return null;
  }

  /** A pass whose first check is under way has no person yet, and that check may have read the old role. */
  checkAgain(userId: string) {
    for (const pass of this.passes.values()) if ((pass.userId ?? userId) === userId) void this.check(pass);
  }

  close() {
    for (const pass of this.passes.values()) hangUp(pass);
    this.passes.clear();
    this.tickets.clear();
  }

  /** Checks of one pass end in order, so a refusal also ends what an earlier check has just let in. */
  private check(pass: Pass) {
    const earlier = pass.lastCheck?.isMember ?? Promise.resolve(true);
    const isMember = earlier.then(async () => {
      const actor = await this.deps.authenticator.identify(pass.holder).catch(() => null);
      if (actor?.kind === 'person' && hasRole(actor.role, 'member')) {
        pass.userId = actor.userId;
        return true;
      }
      hangUp(pass);
      return false;
    });
    pass.lastCheck = { at: this.now(), isMember };
    return isMember;
  }

  private now() {
    return this.deps.clock.now().getTime();
  }
}

function hangUp({ connections }: Pass) {
  for (const connection of connections) connection.destroy();
}

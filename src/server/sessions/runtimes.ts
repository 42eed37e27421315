import { eq, or } from 'drizzle-orm';
import type { SettingChoice } from '@/domain/agent-options';
import { hasDeadline, readAgentClaim } from '../capacity/claims';
import type { Slots } from '../capacity/slots';
import { sessions } from '../db/schema/sessions';
import { Reconciler } from '../reconciler';
import { placeEarly } from '../workspaces/placement';
import type { AgentActivity } from './agent-slot';
import { type Chat, type Claim, lockClaimed, type SessionRow } from './chat';
import type { RuntimeDeps } from './launch';
import { awaitsAnswer } from './prose-question';
import { Runtime } from './runtime';
import { deliverQueued, releaseRuntime } from './turns';

/** Keeps the running agents in line with the stored sessions: one runtime for each claim, and none without. */
export class Runtimes {
  private readonly bySession = new Map<string, Runtime>();
  private readonly reconciler: Reconciler;
  private isClosed = false;

  constructor(private readonly deps: RuntimeDeps & { slots: Slots; root: string }) {
    this.reconciler = new Reconciler(deps, 'Could not read a session', (id) => this.reconcile(id));
    deps.log.after('session_changed', ({ sessionId }) => this.reconciler.schedule(sessionId));
    deps.log.after('permission_closed', ({ sessionId, messageId, optionId }) => {
      this.bySession.get(sessionId)?.requests?.settlePermission(messageId, optionId);
    });
    deps.log.after('form_closed', ({ sessionId, messageId, reply }) => {
      this.bySession.get(sessionId)?.requests?.settleForm(messageId, reply);
    });
  }

  async set(claim: Claim, choice: SettingChoice) {
    const runtime = this.bySession.get(claim.id);
    return runtime?.generation === claim.generation ? runtime.set(choice) : undefined;
  }

  /** Settles the sessions whose runtimes ended with the last server. */
  async recover() {
    const { log } = this.deps;
    for (const claim of await log.db
      .select()
      .from(sessions)
      .where(or(eq(sessions.hasRuntime, true), eq(sessions.state, 'starting')))) {
      await log.commit(async (tx) => {
        const chat = await lockClaimed(tx, claim);
        if (chat) await recoverChat(chat);
      });
    }
  }

  /** Resolves once the session's process matches what has been committed so far. */
  settled(sessionId: string) {
    return this.reconciler.exclusively(sessionId, async () => {});
  }

  drain() {
    return this.reconciler.drain();
  }

  /** Leaves the stored sessions as they are: the next start treats a shutdown and a crash alike. */
  async close() {
    this.isClosed = true;
    await this.reconciler.close();
    await Promise.all([...this.bySession.values()].map((runtime) => runtime.dispose()));
  }

  private async reconcile(sessionId: string) {
    const read = async () => (await this.deps.log.db.select().from(sessions).where(eq(sessions.id, sessionId)))[0];
    let session = await read();
    const current = this.bySession.get(sessionId);
    if (current && current.generation === session?.generation)
      return current.follow(session, await this.activityOf(session));
    if (current) {
      // The old process ends first: two must never hold one provider conversation.
      this.bySession.delete(sessionId);
      await current.dispose();
      session = await read();
    }
    if (session?.state !== 'starting') return;
    let slotClaim = await readAgentClaim(this.deps.log.db, session);
    if (slotClaim && (await placeEarly(this.deps, slotClaim.workspaceId))) {
      slotClaim = await readAgentClaim(this.deps.log.db, session);
    }
    if (slotClaim && !this.isClosed) this.bySession.set(sessionId, new Runtime(this.deps, session, slotClaim));
  }

  /** Between the turns of a run or a contract, the agent is not ours to end. */
  private async activityOf(session: SessionRow): Promise<AgentActivity> {
    if (session.state !== 'waiting_for_input' || session.hasBackgroundWork) return 'working';
    if (await awaitsAnswer(this.deps.log.db, session)) return 'asking';
    return hasDeadline(session) ? 'working' : 'idle';
  }
}

/** An open turn is never run again. Messages that were accepted but not yet delivered still go out. */
async function recoverChat(chat: Chat) {
  const { state, worksAfterTurn } = chat.session;
  const code = worksAfterTurn ? 'work_interrupted' : 'interrupted';
  if (state === 'starting') await releaseRuntime(chat, 'stop', 'lost');
  else await releaseRuntime(chat, 'runtime_gone', 'lost', state === 'running' ? { code } : undefined);
  // Start-up never resumes a completed session, unless a send was in the middle of doing so.
  if (state === 'starting' || chat.session.state !== 'completed') await deliverQueued(chat);
}

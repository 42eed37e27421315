import type { RequestPermissionRequest, SessionUpdate } from '@agentclientprotocol/sdk';
import { Alarm } from '@/common/clock';
import { digest, newSecret } from '@/common/secret';
import type { AgentProblem } from '@/domain/agent';
import { messageOf } from '@/domain/error';
import { limits } from '@/domain/limits';
import type { LocalApi } from '@/domain/local-api';
import { describeRefusal, type NetworkRefusal } from '@/domain/sandbox';
import type { Setting } from '@/domain/session';
import { policyOf, type SessionPolicy } from '@/domain/session-policy';
import type { HostProcess } from '@/host/host';
import { AgentConnection } from '../acp/agent-connection';
import { AgentFailure } from '../acp/agent-failure';
import { isOwnTool } from '../acp/tool-server';
import type { LaunchPlan } from '../agents/agents';
import { problemOf } from '../agents/problem';
import type { WorkClaim } from '../capacity/claims';
import type { Slots } from '../capacity/slots';
import { retryDuringOutage } from '../db/failure';
import { readSandboxSettings } from '../sandbox/sandbox-state';
import { CheckoutLost, type WorkspaceLocation } from '../workspaces/workspaces';
import { type AgentActivity, AgentSlot } from './agent-slot';
import { applyEvent, type Chat, type SessionRow, updateSession } from './chat';
import { openConversation, prepareLaunch, type RuntimeDeps } from './launch';
import { OutputMeter } from './output-meter';
import { countIdleTurn } from './progress';
import { buildPrompt } from './prompt';
import { hasQueued } from './queue';
import { Recorder } from './recorder';
import { recordTokens } from './spending';
import { applyStepMode } from './step-mode';
import { completeTurn } from './step-triggers';
import { type Notice, noticeDraft, putMessage } from './transcript';
import { TranscriptWriter } from './transcript-writer';
import { endTurn, releaseIfIdle, releaseRuntime, startNextTurn, wake } from './turns';
import { answerUnattended } from './unattended';

const STOP_GRACE_MS = 5000;
const SILENCE_MS = 120_000;

interface Running {
  agent: AgentConnection;
  recorder: Recorder;
  plan: LaunchPlan;
  workspace: WorkspaceLocation;
}

/** One agent process, serving one generation of a session. It acts on the stored session, and reports what it sees. */
export class Runtime {
  readonly generation: number;
  private readonly writer: TranscriptWriter;
  private readonly requests = new Map<string, (optionId: string | null) => void>();
  private readonly alarms: Record<'idle' | 'silence' | 'stop', Alarm>;
  private readonly spawned: Promise<HostProcess | null>;
  private readonly slot: AgentSlot;
  private readonly policy: SessionPolicy;
  private readonly meter = new OutputMeter();
  private running: Running | null = null;
  private turn: Promise<unknown> = Promise.resolve();
  private leaveWorkspace = () => {};
  private promptedPosition: number;
  private stoppedPosition = 0;
  private isTurnOpen = false;
  private isSilent = false;
  /** Read as each turn begins. */
  private worksWithoutAsking = false;
  private readonly disposal = new AbortController();

  constructor(
    private readonly deps: RuntimeDeps & { slots: Slots },
    session: SessionRow,
    slotClaim: WorkClaim,
  ) {
    const { clock } = deps;
    this.generation = session.generation;
    this.policy = policyOf(session);
    this.promptedPosition = session.turnPosition;
    this.writer = new TranscriptWriter(deps, session);
    this.alarms = { idle: new Alarm(clock), silence: new Alarm(clock), stop: new Alarm(clock) };
    this.slot = new AgentSlot(deps, slotClaim, this.disposal.signal, () => this.writer.commit(releaseIfIdle));
    this.spawned = this.spawn(session).catch((error) => this.failStart(messageOf(error)).then(() => null));
  }

  private get isDisposed() {
    return this.disposal.signal.aborted;
  }

  private get isStopping() {
    return this.stoppedPosition === this.promptedPosition;
  }

  /** Does whatever the stored session asks for that has not been done yet. */
  follow(session: SessionRow, activity: AgentActivity) {
    if (session.hasRuntime) this.slot.setActivity(activity);
    if (!this.running || session.state !== 'running') return;
    if (session.turnPosition > this.promptedPosition) this.turn = this.runTurn(this.running, session);
    if (session.stopping && session.turnPosition > this.stoppedPosition)
      this.cancelTurn(this.running, session.turnPosition);
  }

  settleRequest(messageId: string, optionId: string | null) {
    this.requests.get(messageId)?.(optionId);
    this.requests.delete(messageId);
    this.slot.setPermissionOpen(this.requests.size > 0);
    this.restartAlarms();
  }

  async set(setting: Setting, value: string) {
    await this.running?.agent.set(setting, value);
  }

  async dispose() {
    this.disposal.abort();
    for (const alarm of Object.values(this.alarms)) alarm.clear();
    try {
      await this.writer.close();
      await (await this.spawned)?.end();
    } finally {
      this.slot.release();
    }
    // A turn that was cut off still takes its snapshot.
    await this.turn;
    this.leaveWorkspace();
  }

  private retryDuringOutage<Result>(work: () => Promise<Result>) {
    return retryDuringOutage(this.disposal.signal, work);
  }

  private async spawn(session: SessionRow) {
    await this.slot.granted;
    const token = newSecret();
    await this.writer.commit((chat) => updateSession(chat, { tokenHash: digest(token) }));
    const { plan, workspace, tools, launch } = await this.retryDuringOutage(() =>
      prepareLaunch(this.deps, session, token, this.disposal.signal),
    );
    if (this.isDisposed) return null;
    this.leaveWorkspace = this.deps.activity.markInUse(workspace.id);
    const child = await this.deps.host.launch({ ...launch, onNetworkRefusal: (refusal) => this.tellRefusal(refusal) });
    const agent = new AgentConnection(child, this.deps.clock, {
      update: (update) => this.receive(update),
      requestPermission: (request) => this.ask(request),
      caughtUp: () => this.writer.caughtUp(),
    });
    this.running = { agent, plan, workspace, recorder: new Recorder(this.writer, launch.cwd) };
    void this.open(this.running, session, tools);
    return child;
  }

  private async open({ agent, plan, workspace }: Running, session: SessionRow, tools: LocalApi) {
    try {
      const { notices, ...conversation } = await openConversation(agent, session, plan, workspace, tools);
      if (plan.agent.problem?.kind === 'error') await this.report(plan, null);
      await this.writer.commit(async (chat) => {
        if (!(await applyEvent(chat, 'ready'))) return;
        await updateSession(chat, { ...conversation, controls: agent.controls });
        const { projectId, id: sessionId } = session;
        chat.tx.raise('conversation_opened', { projectId, sessionId, providerId: conversation.providerSessionId });
        for (const notice of notices) await putMessage(chat, noticeDraft(notice));
        await startNextTurn(chat);
      });
      this.restartAlarms();
      void agent.gone.then(({ message }) => this.lose('lost', { code: 'agent_exited', cause: message }));
    } catch (error) {
      const problem = problemOf(error, plan);
      await this.report(plan, problem);
      await this.failStart(problem.message);
    }
  }

  /** The queue is kept, and nothing tries again until a person does. */
  private failStart(cause: string) {
    return this.writer.commit((chat) => {
      const code = chat.session.claimedFrom === 'completed' ? 'resume_failed' : 'start_failed';
      return releaseRuntime(chat, 'start_failed', 'lost', { code, cause });
    });
  }

  private async runTurn(running: Running, session: SessionRow) {
    const { agent, recorder, plan, workspace } = running;
    this.promptedPosition = session.turnPosition;
    let ending: (chat: Chat) => Promise<void>;
    let snapshot: () => Promise<{ changed: boolean } | undefined> = async () => undefined;
    try {
      const instructions = await applyStepMode(agent, session, plan, this.writer);
      const { text, blocks } = await this.retryDuringOutage(() =>
        buildPrompt(this.deps.log.db, this.deps.host, session, workspace, instructions),
      );
      this.worksWithoutAsking = await this.retryDuringOutage(() => this.mayWorkWithoutAsking(workspace, session));
      // A turn goes ahead without a snapshot; the chat is told afterwards.
      // A run's nodes share their worktree, so what one turn changed cannot be told.
      if (!this.policy.run) {
        snapshot = await this.retryDuringOutage(() => this.deps.snapshots.aroundTurn(workspace, text)).catch(
          (error) => {
            // The agent would work in a folder that nobody can see.
            if (error instanceof CheckoutLost && !this.policy.folder) throw error;
            return () => Promise.reject(error);
          },
        );
      }
      recorder.beginTurn();
      this.isTurnOpen = true;
      this.restartAlarms();
      // A Stop that came while the prompt was being put together means that it is not sent at all.
      const isStopped = this.stoppedPosition === session.turnPosition || this.isDisposed;
      const { stopReason, tokens } = isStopped ? { stopReason: 'cancelled', tokens: null } : await agent.prompt(blocks);
      if (tokens) this.writer.write(`tokens ${session.turnPosition}`, (chat) => recordTokens(chat, tokens));
      if (stopReason === 'end_turn' && plan.agent.problem) await this.report(plan, null);
      ending = (chat) =>
        endTurn(chat, stopReason === 'end_turn' ? null : { code: 'turn_cut_short', cause: stopReason });
    } catch (error) {
      if (error instanceof AgentFailure && error.reason === 'gone') return snapshot().catch(() => {});
      const problem = problemOf(error, plan);
      const notice: Notice = { code: 'turn_failed', cause: problem.message };
      const isSignedOut = problem.kind === 'needs_sign_in';
      if (isSignedOut) await this.report(plan, problem);
      // Every queued message would fail too, and only a new process reads new credentials or enters a new folder.
      const needsNewProcess = isSignedOut || error instanceof CheckoutLost;
      ending = (chat) =>
        needsNewProcess ? releaseRuntime(chat, 'runtime_gone', 'finished', notice) : endTurn(chat, notice);
    }
    this.isTurnOpen = false;
    this.restartAlarms();
    const files = await this.retryDuringOutage(snapshot).catch(async (error) => {
      await this.deps.workspaces.noticeLostCheckout(session).catch(() => {});
      this.writer.write('snapshot', (chat) =>
        putMessage(chat, noticeDraft({ code: 'snapshot_failed', cause: messageOf(error) })),
      );
    });
    await this.writer.commit(async (chat) => {
      if (files) await countIdleTurn(chat, files.changed);
      await ending(chat);
    });
  }

  private async mayWorkWithoutAsking({ ref }: WorkspaceLocation, { projectId, planMode }: SessionRow) {
    if (!ref.sandboxed || planMode || this.policy.isReadOnly) return false;
    return (await readSandboxSettings(this.deps.log.db, projectId)).worksWithoutAsking;
  }

  private tellRefusal(refusal: NetworkRefusal) {
    const notice = noticeDraft({ code: 'host_refused', cause: describeRefusal(refusal) });
    this.writer.write(`refusal ${refusal.destination}`, (chat) => putMessage(chat, notice));
  }

  private cancelTurn({ agent }: Running, position: number) {
    this.stoppedPosition = position;
    if (this.isTurnOpen) agent.cancel();
    const isIgnored = ({ session }: Chat) => this.isTurnOpen && session.turnPosition === position;
    this.alarms.stop.set(STOP_GRACE_MS, () => this.lose('cancelled', { code: 'stop_forced' }, isIgnored));
  }

  /** The process is gone or must go. Messages that waited behind its turn get a new one. */
  private lose(execution: 'lost' | 'cancelled', notice: Notice, applies: (chat: Chat) => boolean = () => true) {
    return this.writer.commit(async (chat) => {
      if (!applies(chat)) return;
      await releaseRuntime(chat, 'runtime_gone', chat.session.stopping ? 'cancelled' : execution, notice);
      if (notice.code === 'stop_forced') await completeTurn(chat, { wasStopped: true });
      if (await hasQueued(chat)) await wake(chat);
    });
  }

  private receive(update: SessionUpdate) {
    if (!this.running) return;
    const { agent, recorder } = this.running;
    this.restartAlarms();
    const exceeded = this.policy.run?.nodeId && this.meter.count(update);
    if (exceeded) return void this.lose('cancelled', { code: 'output_limit', cause: exceeded });
    recorder.record(update);
    if (!['current_mode_update', 'config_option_update', 'available_commands_update'].includes(update.sessionUpdate))
      return;
    this.writer.write('controls', (chat) => {
      const { controls } = agent;
      const { hasRuntime, controls: known } = chat.session;
      // An agent can change its own mode, as when it leaves plan mode. It must come back in that one.
      const switched = hasRuntime && agent.choseOwnMode && controls.mode?.current !== known?.mode?.current;
      return updateSession(chat, switched ? { controls, mode: controls.mode?.current, planMode: false } : { controls });
    });
  }

  private ask(request: RequestPermissionRequest) {
    return new Promise<string | null>((resolve) => {
      if (!this.running || request.options.length === 0) return resolve(null);
      const once = request.options.find(({ kind }) => kind === 'allow_once');
      const { recorder, plan } = this.running;
      const call = recorder.callBehind(request);
      if (once && isOwnTool(request, call)) return resolve(once.optionId);
      const answer = answerUnattended(request, call, {
        policy: this.policy,
        profileAllows: plan.agent.allowsUnattended,
        sandboxAllows: this.worksWithoutAsking && !this.isStopping,
      });
      if (answer) {
        recorder.recordPermission(request, answer);
        return resolve(answer.status === 'answered' ? answer.option.optionId : null);
      }
      if (this.requests.size >= limits.openPermissions) {
        recorder.recordPermission(request, { status: 'expired' });
        return resolve(null);
      }
      this.requests.set(recorder.recordPermission(request), resolve);
      this.slot.setPermissionOpen(true);
      this.restartAlarms();
    });
  }

  /** Something happened, so the time to silence or to idle release counts from now. Neither runs while a person is asked. */
  private restartAlarms() {
    const { idle, silence } = this.alarms;
    idle.clear();
    silence.clear();
    this.setSilent(false);
    if (this.isDisposed || this.requests.size > 0) return;
    if (this.isTurnOpen) return silence.set(SILENCE_MS, () => this.setSilent(true));
    idle.set(this.deps.idleMs, () =>
      this.writer.commit(async (chat) => {
        if (!idle.isSet && this.requests.size === 0) await releaseIfIdle(chat);
      }),
    );
  }

  private setSilent(silent: boolean) {
    if (this.isSilent === silent) return;
    this.isSilent = silent;
    void this.writer.commit((chat) => updateSession(chat, { silent }));
  }

  /** Keeps the agent's entry in Settings true. An agent that we are ending ourselves has no problem. */
  private async report(plan: LaunchPlan, problem: AgentProblem | null) {
    if (this.isDisposed) return;
    plan.agent.problem = problem;
    await this.deps.agents
      .report(plan.agent, problem)
      .catch((error) => this.deps.logger.warn({ err: error }, 'Could not store an agent’s state'));
  }
}

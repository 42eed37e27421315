import { Alarm } from '@/common/clock';
import { digest, newSecret } from '@/common/secret';
import type { AgentProblem } from '@/domain/agent';
import type { SettingChoice } from '@/domain/agent-options';
import { messageOf } from '@/domain/error';
import { describeRefusal, type NetworkRefusal } from '@/domain/sandbox';
import type { Controls } from '@/domain/session';
import { policyOf, type SessionPolicy } from '@/domain/session-policy';
import type { HostProcess } from '@/host/host';
import { adapterFor } from '../acp/adapters/adapter-for';
import { AgentConnection } from '../acp/agent-connection';
import type { AgentUpdate } from '../acp/agent-update';
import type { SessionTools } from '../acp/tool-server';
import type { LaunchPlan } from '../agents/agents';
import { problemOf } from '../agents/problem';
import type { WorkClaim } from '../capacity/claims';
import type { Slots } from '../capacity/slots';
import { retryDuringOutage } from '../db/failure';
import type { WorkspaceLocation } from '../workspaces/workspaces';
import { AgentRequests } from './agent-requests';
import { type AgentActivity, AgentSlot } from './agent-slot';
import { applyEvent, type Chat, type SessionRow, updateSession } from './chat';
import { storeOwnControls } from './chat-settings';
import { forkSourceOf } from './copied-chat';
import { IdleWatch } from './idle-watch';
import { prepareLaunch, type RuntimeDeps } from './launch';
import { openConversation } from './open-conversation';
import { OutputMeter } from './output-meter';
import { Recorder } from './recorder';
import { completeTurn } from './step-triggers';
import { type Notice, noticeDraft, putMessage } from './transcript';
import { TranscriptWriter } from './transcript-writer';
import { type RunningAgent, TurnRunner } from './turn-runner';
import { deliverQueued, releaseIfIdle, releaseRuntime, startNextTurn } from './turns';

const STOP_GRACE_MS = 5000;
const CONTROL_UPDATES = ['current_mode_update', 'config_option_update', 'available_commands_update'];

type Running = RunningAgent & { turns: TurnRunner };

/** One agent process, serving one generation of a session. It acts on the stored session, and reports what it sees. */
export class Runtime {
  readonly generation: number;
  private readonly writer: TranscriptWriter;
  private readonly idleWatch: IdleWatch;
  private readonly stopDeadline: Alarm;
  private readonly spawned: Promise<HostProcess | null>;
  private readonly slot: AgentSlot;
  private readonly policy: SessionPolicy;
  private readonly meter = new OutputMeter();
  private running: Running | null = null;
  private leaveWorkspace = () => {};
  private readonly disposal = new AbortController();

  constructor(
    private readonly deps: RuntimeDeps & { slots: Slots },
    session: SessionRow,
    slotClaim: WorkClaim,
  ) {
    this.generation = session.generation;
    this.policy = policyOf(session);
    this.writer = new TranscriptWriter(deps, session);
    this.idleWatch = new IdleWatch(deps, this.writer);
    this.stopDeadline = new Alarm(deps.clock);
    this.slot = new AgentSlot(deps, slotClaim, this.disposal.signal, () => this.writer.commit(releaseIfIdle));
    this.spawned = this.spawn(session).catch((error) => this.failStart(messageOf(error)).then(() => null));
  }

  private get isDisposed() {
    return this.disposal.signal.aborted;
  }

  get requests() {
    return this.running?.requests;
  }

  /** Does whatever the stored session asks for that has not been done yet. */
  follow(session: SessionRow, activity: AgentActivity) {
    if (session.hasRuntime) this.slot.setActivity(activity);
    if (!this.running || session.state !== 'running') return;
    const { turns } = this.running;
    turns.follow(session);
    if (!session.stopping || !turns.stop()) return;
    const isIgnored = (chat: Chat) => turns.isAgentWorking && chat.session.turns === session.turns;
    this.stopDeadline.set(STOP_GRACE_MS, () => this.lose('cancelled', { code: 'stop_forced' }, isIgnored));
  }

  /** Returns what the agent offers once it has taken the choice. */
  async set(choice: SettingChoice) {
    const agent = this.running?.agent;
    if ('setting' in choice) await agent?.set(choice.setting, choice.value);
    else await agent?.setOption(choice.optionId, choice.value);
    return agent?.controls;
  }

  async dispose() {
    this.disposal.abort();
    this.idleWatch.stop();
    this.stopDeadline.clear();
    try {
      await this.writer.close();
      await (await this.spawned)?.end();
    } finally {
      this.slot.release();
    }
    // A turn that was cut off still takes its snapshot.
    await this.running?.turns.done;
    this.leaveWorkspace();
  }

  private async spawn(session: SessionRow) {
    await this.slot.granted;
    const token = newSecret();
    await this.writer.commit((chat) => updateSession(chat, { tokenHash: digest(token) }));
    const { plan, workspace, tools, launch, account } = await retryDuringOutage(this.disposal.signal, () =>
      prepareLaunch(this.deps, session, token, this.disposal.signal),
    );
    if (this.isDisposed) return null;
    this.writer.write('account', (chat) => updateSession(chat, { account }));
    this.leaveWorkspace = this.deps.activity.markInUse(workspace.id);
    const child = await this.deps.host.launch({ ...launch, onNetworkRefusal: (refusal) => this.tellRefusal(refusal) });
    this.running = this.connect(child, session, plan, workspace);
    void this.open(this.running, session, tools);
    return child;
  }

  private connect(child: HostProcess, session: SessionRow, plan: LaunchPlan, workspace: WorkspaceLocation): Running {
    const { writer, policy, deps } = this;
    const recorder = new Recorder(writer, workspace.startFolder);
    const requests = new AgentRequests({
      recorder,
      writer,
      circumstances: () => ({
        policy,
        profileAllows: plan.agent.allowsUnattended,
        sandboxAllows: turns.sandboxAllows,
        isPlanFirst: turns.planning.isPlanFirst,
        attachmentsFolder: deps.host.attachments.folderOf(workspace.ref),
      }),
      onChange: () => {
        turns.seeRequests();
        this.slot.setPermissionOpen(requests.isAnyOpen);
        this.noteActivity();
      },
    });
    const agent = new AgentConnection(child, adapterFor(plan.agent.kind, deps.clock), deps.clock, {
      update: (update) => this.receive(update),
      requestPermission: async (request, withdrawn) => {
        const optionId = await requests.askPermission(request, withdrawn);
        turns.planning.seeAnswer(request, optionId);
        return optionId;
      },
      requestForm: (request, withdrawn) => requests.askForm(request, withdrawn),
      workChanged: () => this.noteActivity(),
      caughtUp: () => writer.caughtUp(),
    });
    const running: RunningAgent = {
      agent,
      recorder,
      requests,
      writer,
      plan,
      workspace,
      disposal: this.disposal.signal,
      onActivity: () => this.noteActivity(),
      report: (problem) => this.report(plan, problem),
    };
    const turns = new TurnRunner(deps, running, session);
    return { ...running, turns };
  }

  private async open({ agent, plan, workspace }: Running, session: SessionRow, tools: SessionTools) {
    try {
      const forkSource = forkSourceOf(this.deps.log.db, session);
      const opened = await openConversation(agent, session, plan, workspace, tools, forkSource);
      const { notices, offered, ...conversation } = opened;
      await this.rememberControls(plan, offered);
      if (plan.agent.problem?.kind === 'error') await this.report(plan, null);
      await this.writer.commit(async (chat) => {
        if (!(await applyEvent(chat, 'ready'))) return;
        await updateSession(chat, { ...conversation, controls: agent.controls });
        const { projectId, id: sessionId } = session;
        chat.tx.raise('conversation_opened', { projectId, sessionId, providerId: conversation.providerSessionId });
        for (const notice of notices) await putMessage(chat, noticeDraft(notice));
        await startNextTurn(chat);
      });
      this.noteActivity();
      void agent.gone.then(({ message }) => this.lose('lost', this.noticeOfExit(workspace, message)));
    } catch (error) {
      const problem = problemOf(error, plan);
      await this.report(plan, problem);
      await this.failStart(problem.message);
    }
  }

  private noticeOfExit({ ref: { placement } }: WorkspaceLocation, cause: string): Notice {
    const isRunnerGone = placement?.kind === 'runner' && this.deps.host.runners.whyUnusable(placement) !== null;
    return isRunnerGone ? { code: 'runner_lost' } : { code: 'agent_exited', cause };
  }

  /** The queue is kept, and nothing tries again until a person does. */
  private failStart(cause: string) {
    return this.writer.commit((chat) => {
      const code = chat.session.claimedFrom === 'completed' ? 'resume_failed' : 'start_failed';
      return releaseRuntime(chat, 'start_failed', 'lost', { code, cause });
    });
  }

  private tellRefusal(refusal: NetworkRefusal) {
    const notice = noticeDraft({ code: 'host_refused', cause: describeRefusal(refusal) });
    this.writer.write(`refusal ${refusal.destination}`, (chat) => putMessage(chat, notice));
  }

  /** The process is gone or must go. Messages that waited behind its turn get a new one. */
  private lose(execution: 'lost' | 'cancelled', notice: Notice, applies: (chat: Chat) => boolean = () => true) {
    return this.writer.commit(async (chat) => {
      if (!applies(chat)) return;
      const { stopping, worksAfterTurn } = chat.session;
      await releaseRuntime(chat, 'runtime_gone', stopping ? 'cancelled' : execution, notice);
      if (notice.code === 'stop_forced' && !worksAfterTurn) await completeTurn(chat, { wasStopped: true });
      await deliverQueued(chat);
    });
  }

  private receive(update: AgentUpdate) {
    if (!this.running) return;
    const { agent, recorder, turns, plan } = this.running;
    turns.seeUpdate(update);
    this.noteActivity();
    const exceeded = this.policy.run?.nodeId && this.meter.count(update);
    if (exceeded) return void this.lose('cancelled', { code: 'output_limit', cause: exceeded });
    recorder.record(update);
    if (update.sessionUpdate === 'available_commands_update')
      void this.rememberControls(plan, { commands: agent.controls.commands });
    if (CONTROL_UPDATES.includes(update.sessionUpdate))
      this.writer.write('controls', (chat) => storeOwnControls(chat, agent.settings));
  }

  private noteActivity() {
    if (this.isDisposed || !this.running) return;
    const { requests, turns } = this.running;
    turns.followAdapter();
    if (requests.isAnyOpen) this.idleWatch.restart('asking');
    else this.idleWatch.restart(turns.isAgentWorking ? 'working' : 'idle');
  }

  private async rememberControls(plan: LaunchPlan, offered: Partial<Controls>) {
    if (this.isDisposed) return;
    await this.deps.agents
      .rememberControls(plan.agent, offered)
      .catch((error) => this.deps.logger.warn({ err: error }, 'Could not store what an agent offers'));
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

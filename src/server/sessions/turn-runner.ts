import type { ContentBlock, SessionUpdate } from '@agentclientprotocol/sdk';
import type { AgentProblem } from '@/domain/agent';
import { messageOf } from '@/domain/error';
import { policyOf } from '@/domain/session-policy';
import type { ReportedEnding } from '@/domain/turn-ending';
import type { AgentConnection } from '../acp/agent-connection';
import { AgentFailure } from '../acp/agent-failure';
import type { LaunchPlan } from '../agents/agents';
import { problemOf } from '../agents/problem';
import { retryDuringOutage } from '../db/failure';
import { readSandboxSettings } from '../sandbox/sandbox-state';
import { CheckoutLost, type WorkspaceLocation } from '../workspaces/workspaces';
import { AfterTurnWatch } from './after-turn-watch';
import type { AgentRequests } from './agent-requests';
import type { Chat, SessionRow } from './chat';
import { endTurn, type TurnFacts } from './end-turn';
import type { RuntimeDeps } from './launch';
import { PlanningWatch } from './planning-watch';
import { buildPrompt } from './prompt';
import type { Recorder } from './recorder';
import { recordTokens } from './spending';
import { applyStepMode } from './step-mode';
import { noticeDraft, putMessage, putNotice } from './transcript';
import type { TranscriptWriter } from './transcript-writer';
import { releaseRuntime } from './turns';
import { beginWorkAfterTurn, endWorkAfterTurn, storeBackgroundWork } from './work-after-turn';

const AFTER_TURN_LABEL = 'The agent went on by itself';
const REFUSALS_PER_TURN = 3;
const AFTER_REFUSAL =
  'That request was refused, and nobody is here to allow it. Do not try it again, in that way or another. Go on with what you can do without it, and say what you could not do.';

/** Call it once the work is over. It gives nothing where no snapshot is taken. */
type TakeSnapshot = () => Promise<{ changed: boolean } | undefined>;
const noSnapshot: TakeSnapshot = async () => undefined;

export interface RunningAgent {
  agent: AgentConnection;
  recorder: Recorder;
  requests: AgentRequests;
  writer: TranscriptWriter;
  plan: LaunchPlan;
  workspace: WorkspaceLocation;
  disposal: AbortSignal;
  /** The agent began or ceased to work. */
  onActivity(): void;
  report(problem: AgentProblem | null): Promise<void>;
}

/** Runs one agent process's turns, and follows the work that it does between them, each between two snapshots. */
export class TurnRunner {
  /** Resolves once the latest turn has its snapshot and its ending. */
  done: Promise<unknown> = Promise.resolve();
  readonly planning: PlanningWatch;
  private readonly afterTurn: AfterTurnWatch;
  /** The numbers of the latest turn and of the last one that was stopped, as the session's `turns` counts them. */
  private latestTurn: number;
  private stoppedTurn = 0;
  private isPromptOpen = false;
  private adapterState = { hasBackgroundWork: false, isWorkingByItself: false };
  /** Read as each turn begins. */
  private worksWithoutAsking = false;

  constructor(
    private readonly deps: RuntimeDeps,
    private readonly running: RunningAgent,
    session: SessionRow,
  ) {
    this.latestTurn = session.turns;
    this.planning = new PlanningWatch(running);
    this.afterTurn = new AfterTurnWatch({
      clock: deps.clock,
      onBegin: () => void running.writer.commit(beginWorkAfterTurn),
      onFirstOutput: () => this.markWorkAfterTurn(),
      isHeldOpen: () => running.requests.isAnyOpen,
    });
    running.disposal.addEventListener('abort', () => this.afterTurn.end());
  }

  get isAgentWorking() {
    return this.isPromptOpen || this.afterTurn.isWorking;
  }

  get sandboxAllows() {
    return this.worksWithoutAsking && !this.isStopping && !this.planning.isPlanning;
  }

  private get isStopping() {
    return this.stoppedTurn === this.latestTurn;
  }

  /** Takes up the running session's turn, if it is a new one. */
  follow(session: SessionRow) {
    if (session.turns <= this.latestTurn) return;
    this.latestTurn = session.turns;
    this.done = session.worksAfterTurn ? this.followAfterTurn(session) : this.runTurn(session);
  }

  /** False if the turn was told to stop before. */
  stop() {
    if (this.isStopping) return false;
    this.stoppedTurn = this.latestTurn;
    if (this.isAgentWorking) this.running.agent.cancel();
    this.afterTurn.stop();
    return true;
  }

  /** Call it before the update is recorded. */
  seeUpdate(update: SessionUpdate) {
    if (this.isPromptOpen) this.afterTurn.seeInTurn(update);
    else this.afterTurn.seeAfterTurn(update);
  }

  /** Takes up what the adapter knows of commands that still run, and of work that the agent began itself. */
  followAdapter() {
    const { hasBackgroundWork, isWorkingByItself } = this.running.agent.adapter;
    const known = this.adapterState;
    if (hasBackgroundWork === known.hasBackgroundWork && isWorkingByItself === known.isWorkingByItself) return;
    this.adapterState = { hasBackgroundWork, isWorkingByItself };
    if (hasBackgroundWork !== known.hasBackgroundWork)
      void this.running.writer.commit((chat) => storeBackgroundWork(chat, hasBackgroundWork));
    if (this.isPromptOpen) return;
    if (known.hasBackgroundWork && !hasBackgroundWork) this.afterTurn.seeBackgroundWorkEnd();
    if (isWorkingByItself !== known.isWorkingByItself) this.afterTurn.seeOwnWork(isWorkingByItself ? 'began' : 'ended');
  }

  /** A request came, or was settled. */
  seeRequests() {
    if (!this.isPromptOpen && this.running.requests.isAnyOpen) this.afterTurn.seeRequest();
    else this.afterTurn.waitForQuiet();
  }

  private async runTurn(session: SessionRow) {
    const { agent, plan, workspace, writer } = this.running;
    let end: (chat: Chat, facts: TurnFacts) => Promise<void>;
    let snapshot = noSnapshot;
    this.planning.beginTurn(session);
    try {
      const instructions = await applyStepMode(agent, session, plan, writer);
      const { text, blocks } = await this.retryDuringOutage(() =>
        buildPrompt(this.deps.log.db, this.deps.host, session, workspace, instructions),
      );
      this.worksWithoutAsking = await this.retryDuringOutage(() => this.mayWorkWithoutAsking(session));
      snapshot = await this.snapshotBefore(session, () => this.deps.snapshots.aroundTurn(workspace, text, session));
      const ending = await this.prompt(session, blocks);
      if (ending.kind === 'finished' && plan.agent.problem) await this.running.report(null);
      end = (chat, facts) => endTurn(chat, ending, facts);
    } catch (error) {
      if (error instanceof AgentFailure && error.reason === 'gone') return snapshot().catch(() => {});
      const problem = problemOf(error, plan);
      const cause = problem.message;
      const isSignedOut = problem.kind === 'needs_sign_in';
      if (isSignedOut) await this.running.report(problem);
      // Only a new process reads new credentials or enters a new folder.
      const needsNewProcess = isSignedOut || error instanceof CheckoutLost;
      end = (chat) =>
        needsNewProcess
          ? releaseRuntime(chat, 'runtime_gone', 'finished', { code: 'turn_failed', cause })
          : endTurn(chat, { kind: 'failed', cause });
    }
    await this.finish(session, snapshot, end);
  }

  /** Where no person refused a request, an agent that gives up its turn over it is told to go on. */
  private async prompt(session: SessionRow, first: ContentBlock[]): Promise<ReportedEnding> {
    const { agent, recorder, writer, disposal } = this.running;
    const { run, isReadOnly } = policyOf(session);
    this.afterTurn.beginTurn();
    this.setPromptOpen(true);
    try {
      for (let refusals = 0; ; refusals++) {
        // A Stop that came while the prompt was being put together means that it is not sent at all.
        if (this.isStopping || disposal.aborted) return { kind: 'stopped' };
        recorder.beginTurn();
        const { ending, tokens } = await agent.prompt(refusals === 0 ? first : [{ type: 'text', text: AFTER_REFUSAL }]);
        if (tokens) writer.write(`tokens ${session.turns} ${refusals}`, (chat) => recordTokens(chat, tokens));
        const nobodyRefused = run !== null || isReadOnly || this.planning.refusedEdit;
        const goesOn = ending.kind === 'refused' && nobodyRefused && refusals < REFUSALS_PER_TURN;
        if (!goesOn) return ending;
        void writer.commit((chat) => putNotice(chat, { code: 'told_to_go_on' }));
      }
    } finally {
      this.setPromptOpen(false);
      // A subagent that outlives the turn may be the one that asks.
      if (agent.adapter.hasBackgroundWork && !this.isStopping) this.seeRequests();
    }
  }

  private markWorkAfterTurn() {
    this.running.recorder.beginTurn();
    void this.running.writer.commit(async (chat) => {
      // What an agent says as it starts is a greeting, and no work.
      if (chat.session.hasRuntime) await putNotice(chat, { code: 'work_after_turn' });
    });
  }

  private async followAfterTurn(session: SessionRow) {
    // The agent may have written files before we heard of its work, so it counts from how they were last seen.
    const begin = () => this.deps.snapshots.sinceLastCapture(this.running.workspace, AFTER_TURN_LABEL, session);
    const snapshot = await this.snapshotBefore(session, begin).catch((error) => () => Promise.reject(error));
    await this.afterTurn.ended();
    // The process is being ended, and the code that ends it records that the work was cut off.
    if (this.running.disposal.aborted) return snapshot().catch(() => {});
    this.running.onActivity();
    await this.finish(session, snapshot, endWorkAfterTurn);
  }

  /** A turn goes ahead without a snapshot; the chat is told afterwards. */
  private async snapshotBefore(session: SessionRow, begin: () => Promise<TakeSnapshot>): Promise<TakeSnapshot> {
    const { run, folder } = policyOf(session);
    const { workspace } = this.running;
    // A run's nodes share their worktree, so what one turn changed cannot be told. A runner can be lost all the same.
    if (run) return workspace.ref.placement ? () => this.deps.snapshots.keepFiles(workspace) : noSnapshot;
    try {
      return await this.retryDuringOutage(begin);
    } catch (error) {
      // The agent would work in a folder that nobody can see.
      if (error instanceof CheckoutLost && !folder) throw error;
      return () => Promise.reject(error);
    }
  }

  private async finish(
    session: SessionRow,
    snapshot: TakeSnapshot,
    end: (chat: Chat, facts: TurnFacts) => Promise<void>,
  ) {
    const { writer } = this.running;
    const files = await this.retryDuringOutage(snapshot).catch(async (error) => {
      await this.deps.workspaces.noticeLostCheckout(session).catch(() => {});
      writer.write('snapshot', (chat) =>
        putMessage(chat, noticeDraft({ code: 'snapshot_failed', cause: messageOf(error) })),
      );
      return undefined;
    });
    await writer.commit(async (chat) => {
      // It may have gone on while the snapshot was taken.
      const goesOn = this.afterTurn.isWorking;
      await end(chat, { changedFiles: files?.changed, goesOn });
      if (this.afterTurn.isWorking) await beginWorkAfterTurn(chat);
    });
  }

  private async mayWorkWithoutAsking(session: SessionRow) {
    if (!this.running.workspace.ref.sandboxed || policyOf(session).isReadOnly) return false;
    return (await readSandboxSettings(this.deps.log.db, session.projectId)).worksWithoutAsking;
  }

  private setPromptOpen(isOpen: boolean) {
    this.isPromptOpen = isOpen;
    this.running.onActivity();
  }

  private retryDuringOutage<Result>(work: () => Promise<Result>) {
    return retryDuringOutage(this.running.disposal, work);
  }
}

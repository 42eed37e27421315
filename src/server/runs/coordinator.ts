import type { Clock } from '@/common/clock';
import type { AgentActor } from '@/domain/access';
import { AppError } from '@/domain/error';
import type { AcceptInput, ConverseInput } from '@/domain/run-input';
import type { EventLog, Tx } from '../live/event-log';
import { awaitRead } from '../tasks/await-task';
import { endIfOverdue } from './advance-run';
import { acceptDelivery, converse, finishRun, isReady, type RunSettings, requestInput, stopRun } from './coordination';
import { readRun } from './run-queries';
import { findNode, type LockedRun, lockRun, requireRun, updateRun } from './run-row';
import { closeRunChat, runChat } from './run-sessions';

/** Less than the minute after which agents give up on a tool. */
const READ_WAIT_MS = 50_000;
const FAREWELL_MS = 10_000;
const END_TURN = 'End your turn now.';

/** The tools of the agent that coordinates one run. They count its steps, and call what the built-in rules call. */
export class Coordinator {
  constructor(
    private readonly deps: RunSettings & { log: EventLog; clock: Clock },
    private readonly agent: AgentActor,
    private readonly runId: string,
  ) {}

  inspect() {
    return this.act(async (locked) => {
      const { task, run, plan, nodes } = locked;
      const { maxSteps, maxNodeTurns } = plan;
      return {
        id: run.id,
        goal: task.prompt,
        status: run.status,
        stepsLeft: maxSteps - run.steps,
        maxNodeTurns,
        questions: run.questions.map(({ id, question, answer }) => ({ id, question, answer })),
        nodes: nodes.map((node) => {
          const { definition, status, resultFile, turns } = node;
          return {
            id: definition.id,
            definition,
            status,
            ready: isReady(locked, node),
            resultFile,
            turns: turns.map(({ output: _, ...turn }) => turn),
          };
        }),
      };
    });
  }

  converse(input: ConverseInput) {
    return this.act(async (locked) => ({
      nodeId: input.nodeId,
      turn: await converse(locked, this.deps, input),
      status: 'running',
    }));
  }

  async readTurn({ nodeId, turn }: { nodeId: string; turn?: number }) {
    const { projectId } = this.agent;
    const number = await this.act(async (locked) => {
      const { turns } = findNode(locked, nodeId);
      if (turns.length < (turn ?? 1))
        throw new AppError('not_found', `turn: "${nodeId}" has had ${turns.length} turns.`);
      return turn ?? turns.length;
    });
    const read = async () =>
      (await readRun(this.deps.log.db, projectId, this.runId)).nodes.find(({ definition }) => definition.id === nodeId);
    const isOver = (node: Awaited<ReturnType<typeof read>>) => node?.status !== 'running' || node.turns.length > number;
    const node = await awaitRead(this.deps, projectId, READ_WAIT_MS, read, isOver);
    // Waiting is bounded by the node's own time limit, so a call that only waited costs no step.
    if (!isOver(node)) {
      await this.deps.log.commit(async (tx) => {
        const locked = await this.current(tx);
        await updateRun(locked, { steps: locked.run.steps - 1 });
      });
    }
    return { nodeId, ...node?.turns[number - 1], ...(isOver(node) ? {} : { status: 'running' }) };
  }

  accept(input: AcceptInput) {
    return this.act(async (locked) => ({
      nodeId: input.nodeId,
      resultFile: await acceptDelivery(locked, this.deps, input),
    }));
  }

  ask(question: string) {
    return this.signOut(async (locked) => ({ ...(await requestInput(locked, question)), next: END_TURN }));
  }

  finish(summary: string) {
    return this.signOut((locked) =>
      finishRun(locked, summary).then(() => ({ status: locked.run.status, next: END_TURN })),
    );
  }

  stop(reason: string) {
    return this.signOut((locked) =>
      stopRun(locked, reason).then(() => ({ status: locked.run.status, next: END_TURN })),
    );
  }

  /** After these the agent no longer coordinates. It gets a moment to read the reply and end its turn. */
  private async signOut<Result>(work: (locked: LockedRun) => Promise<Result>) {
    const { log, clock } = this.deps;
    const result = await this.act(async (locked) => {
      await updateRun(locked, { coordinatorSessionId: null });
      return work(locked);
    });
    clock.after(FAREWELL_MS, () => {
      const close = log.commit(async (tx) => {
        const locked = await lockRun(tx, this.runId);
        if (locked) await closeRunChat(await runChat(locked, this.agent.sessionId));
      });
      // If this fails, the server's next start closes it.
      close.catch(() => {});
    });
    return result;
  }

  /** The step is counted in a change of its own, so that a call that is refused counts too. */
  private async act<Result>(work: (locked: LockedRun) => Promise<Result>) {
    const { log } = this.deps;
    await log.commit(async (tx) => {
      const locked = await this.current(tx);
      const { steps } = locked.run;
      const { maxSteps } = locked.plan;
      if (steps >= maxSteps) await stopRun(locked, `The coordinator used up its ${maxSteps} tool calls (maxSteps).`);
      else if (!(await endIfOverdue(locked))) await updateRun(locked, { steps: steps + 1 });
    });
    return log.commit(async (tx) => work(await this.current(tx)));
  }

  private async current(tx: Tx) {
    const locked = await requireRun(tx, this.agent.projectId, this.runId);
    const { status, coordinatorSessionId, summary } = locked.run;
    if (status === 'running' && coordinatorSessionId === this.agent.sessionId) return locked;
    throw new AppError(
      'conflict',
      `You no longer coordinate this run, which is ${status}. ${summary ?? ''} ${END_TURN}`,
    );
  }
}

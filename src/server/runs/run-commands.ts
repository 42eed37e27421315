import { type Actor, type AgentActor, type Person, requireRole } from '@/domain/access';
import type { AskUserInput } from '@/domain/agent-tool-input';
import { codeWord } from '@/domain/code-words';
import { AppError, fieldError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import type { AnswerRunInput, ReconcileInput, RetryRunInput } from '@/domain/run-input';
import type { EventLog } from '../live/event-log';
import { advanceRun } from './advance-run';
import type { RunSettings } from './coordination';
import { endRun } from './end-run';
import { noteQuestion } from './node-questions';
import { retryRun } from './retry-run';
import { readRun } from './run-queries';
import { type LockedRun, openQuestion, requireRun, updateRun } from './run-row';

/** What a person, or a node, can do to a run. Each of a person's commands returns the run as it then stands. */
export class RunCommands {
  constructor(private readonly deps: RunSettings & { log: EventLog; root: string }) {}

  reply(actor: Actor, { runId, questionId, requestKey, answer }: AnswerRunInput) {
    return this.change(actor, runId, async (locked, person) => {
      const { tx, run } = locked;
      const earlier = run.questions.find((question) => question.requestKey === requestKey);
      if (earlier?.id === questionId && earlier.answer === answer) return;
      if (earlier)
        throw fieldError(
          'requestKey',
          phrase`${requestKey} was already used for another answer in this run. Use a new key.`,
          'conflict',
        );
      const open = openQuestion(run);
      if (open?.id !== questionId)
        throw fieldError(
          'questionId',
          phrase`that is not the question that this run waits on. It may be answered already.`,
          'conflict',
        );
      if ([open.expiresAt, open.sessionExpiresAt].some((time) => time && new Date(time) <= tx.now)) {
        throw fieldError('questionId', phrase`that question has expired.`, 'conflict');
      }
      const waited = tx.now.getTime() - new Date(open.askedAt).getTime();
      await updateRun(locked, {
        status: 'running',
        deadline: run.deadline && new Date(run.deadline.getTime() + waited),
        questions: [...run.questions.slice(0, -1), { ...open, answer, answeredBy: person.name, requestKey }],
      });
      await advanceRun(locked, this.deps);
    });
  }

  cancel(actor: Actor, runId: string) {
    return this.change(actor, runId, (locked, person) => endRun(locked, 'cancelled', `${person.name} cancelled it.`));
  }

  /** It changes no result and replays nothing. It only lets the schedule be resumed. */
  reconcile(actor: Actor, { id, note }: ReconcileInput) {
    return this.change(actor, id, async (locked, person) => {
      const { tx, run } = locked;
      if (run.reconciliation) return;
      if (!run.needsReconciling)
        throw new AppError(
          'precondition',
          phrase`The run is ${codeWord(run.status)}, and has no interrupted node to reconcile.`,
        );
      await updateRun(locked, {
        needsReconciling: false,
        reconciliation: { note, by: person.name, at: tx.now.toISOString() },
      });
    });
  }

  /** Returns the new run. */
  async retry(actor: Actor, { id, from }: RetryRunInput) {
    requireRole(actor, 'member');
    const { log, root } = this.deps;
    const { projectId } = actor;
    const retryId = await log.commit(async (tx) => retryRun(await requireRun(tx, projectId, id), actor, from, root));
    return readRun(log.db, projectId, retryId);
  }

  askFromNode(agent: AgentActor, runId: string, input: AskUserInput) {
    return this.deps.log.commit(async (tx) => noteQuestion(await requireRun(tx, agent.projectId, runId), agent, input));
  }

  private async change(actor: Actor, runId: string, work: (locked: LockedRun, person: Person) => Promise<void>) {
    requireRole(actor, 'member');
    const { log } = this.deps;
    await log.commit(async (tx) => work(await requireRun(tx, actor.projectId, runId), actor));
    return readRun(log.db, actor.projectId, runId);
  }
}

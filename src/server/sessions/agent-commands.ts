import { newId } from '@/common/id';
import type { AgentActor } from '@/domain/access';
import type { AskUserInput } from '@/domain/agent-tool-input';
import { AppError } from '@/domain/error';
import type { EventLog } from '../live/event-log';
import { lockTask } from '../tasks/task-row';
import { type Chat, requireSession, updateSession } from './chat';
import { worksOnStep } from './step-triggers';
import { putMessage, putNotice, readOpenQuestions } from './transcript';

/** What an agent can do in its own chat, during a turn. */
export class AgentCommands {
  constructor(private readonly log: EventLog) {}

  signalStep(agent: AgentActor, summary: string) {
    return this.inTurn(agent, async (chat) => {
      if (!worksOnStep(chat)) {
        throw new AppError(
          'precondition',
          'This turn does not drive the task’s current step, so there is none to complete.',
        );
      }
      if (chat.session.turnSummary === summary) return;
      await updateSession(chat, { turnSummary: summary });
      await putNotice(chat, { code: 'step_signalled', cause: summary });
    });
  }

  /** It does not wait for the answer: agents give up on a tool within minutes, and people take hours. */
  ask(agent: AgentActor, { question, choices }: AskUserInput) {
    return this.inTurn(agent, async (chat) => {
      const [open] = await readOpenQuestions(chat.tx.db, chat.session.id);
      if (open?.text === question) return;
      if (open)
        throw new AppError('conflict', 'Your earlier question is still open. End your turn, and wait for its answer.');
      await putMessage(chat, {
        id: newId('message'),
        text: question,
        body: { kind: 'question', choices: [...new Set(choices)], answer: { status: 'open' } },
      });
    });
  }

  private inTurn(agent: AgentActor, work: (chat: Chat) => Promise<void>) {
    return this.log.commit(async (tx) => {
      const task = await lockTask(tx, agent.projectId, agent.taskId);
      const session = await requireSession(tx.db, agent.projectId, agent);
      if (session.state !== 'running')
        throw new AppError('precondition', 'Your turn has ended. Wait for the next message.');
      await work({ tx, task, session });
    });
  }
}

import type { Actor } from '@/domain/access';
import { AppError, agentIsDisabled } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import type { ChatCommand } from '@/domain/session-input';
import { afterReset, type LimitWait } from '@/domain/usage-limit';
import type { ContinueLaterInput, SwitchAgentInput } from '@/domain/usage-limit-input';
import { type Agents, findAgent } from '../agents/agents';
import type { EventLog } from '../live/event-log';
import { type Chat, listSessions, requireSession } from '../sessions/chat';
import { commitOnTask } from '../tasks/change-task';
import { refuseArchived } from '../tasks/task-row';
import { switchAgent } from './switch-agent';
import { goOn, waitByItself, waitForPerson } from './waits';

/** The ways out that a person has when a chat waits for a usage limit. */
export class LimitCommands {
  constructor(
    private readonly log: EventLog,
    private readonly agents: Agents,
  ) {}

  continueLater(actor: Actor, input: ContinueLaterInput) {
    return this.inWaitingChat(actor, 'usageLimits.continueLater', input, async (chat, wait) => {
      const continuesAt = chosenTime(wait, input.inMinutes, chat.tx.now).toISOString();
      await waitByItself(chat, { ...wait, status: 'scheduled', continuesAt });
      return chat;
    });
  }

  cancelContinue(actor: Actor, input: ChatCommand) {
    return this.inWaitingChat(actor, 'usageLimits.cancelContinue', input, async (chat, wait) => {
      if (wait.status !== 'offered') await waitForPerson(chat, wait);
      return chat;
    });
  }

  tryNow(actor: Actor, input: ChatCommand) {
    return this.inWaitingChat(actor, 'usageLimits.tryNow', input, async (chat, wait) => {
      await goOn(chat, wait);
      return chat;
    });
  }

  switchAgent(actor: Actor, input: SwitchAgentInput) {
    return this.inWaitingChat(actor, 'usageLimits.switchAgent', input, async (chat) => {
      const { tx, task, session } = chat;
      const { name, state } = this.agents.view(
        await findAgent(tx.db, { projectId: task.projectId, id: input.agentId }),
      );
      if (input.agentId === session.agentId)
        throw new AppError(
          'validation',
          phrase`${name} is the agent that reached its limit. Pick another, or try it now.`,
        );
      if (state === 'disabled') throw agentIsDisabled(name);
      if (state === 'missing' || state === 'installing')
        throw new AppError('precondition', phrase`${name} is not installed. Install it in Settings.`);
      const heir = await switchAgent(chat, input.agentId);
      // It is tried even on the same account: a person may know that another model has an allowance of its own.
      await goOn(heir, null);
      return heir;
    });
  }

  private inWaitingChat(
    actor: Actor,
    operation: string,
    input: ChatCommand,
    work: (chat: Chat, wait: LimitWait) => Promise<Chat>,
  ) {
    return commitOnTask(this.log, actor, operation, input, async (tx, task) => {
      refuseArchived(task);
      const addressed = await requireSession(tx.db, task.projectId, input);
      const isMeant = addressed.limitWait || input.sessionId;
      const session = isMeant ? addressed : (await listSessions(tx.db, task.id)).find(({ limitWait }) => limitWait);
      if (!session?.limitWait)
        throw new AppError(
          'conflict',
          phrase`This chat is not waiting for a usage limit. It may have gone on already.`,
        );
      const { id, state, limitWait } = (await work({ tx, task, session }, session.limitWait)).session;
      return { taskId: task.id, sessionId: id, state, limitWait };
    });
  }
}

function chosenTime({ resetsAt }: LimitWait, inMinutes: number | undefined, now: Date) {
  if (inMinutes !== undefined) return new Date(now.getTime() + inMinutes * 60_000);
  if (resetsAt) return afterReset(resetsAt);
  throw new AppError(
    'precondition',
    phrase`The agent did not say when its limit resets. Choose a delay, or try it now.`,
  );
}

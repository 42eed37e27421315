import { type Actor, type Person, requireRole } from '@/domain/access';
import type { AnswerFormInput, FormCommand, SetOptionInput } from '@/domain/agent-reply-input';
import { AppError, taskHasEnded } from '@/domain/error';
import { type Attachment, isKind } from '@/domain/message';
import { phrase } from '@/domain/phrase';
import type {
  AnswerInput,
  ChatCommand,
  ConfigureInput,
  HoldQueuedInput,
  NewAgentInput,
  QueuedInput,
  ReplyInput,
  SendInput,
  StopInput,
} from '@/domain/session-input';
import { isActive } from '@/domain/task';
import { claimUploads } from '../attachments/uploads';
import type { EventLog } from '../live/event-log';
import { commitOnTask, type TaskWork } from '../tasks/change-task';
import { refuseArchived } from '../tasks/task-row';
import type { Workspaces } from '../workspaces/workspaces';
import { type Chat, currentTurn, requireSession, updateSession } from './chat';
import { refuseUnoffered, storeChoice } from './chat-settings';
import { refuseClosed, refuseReplaced, refuseWhileRunUsesChat } from './deliver';
import { handOver, startChat } from './handoff';
import { applyOpening } from './opening';
import { addressOf, heardFromPerson, sendFromPerson } from './person-message';
import { plainProfile } from './profile';
import { enqueue, moveToFront, releaseHolds, reviseQueued } from './queue';
import { changeQueue, holdForEdit } from './queue-edits';
import type { Runtimes } from './runtimes';
import { answerForm, declineForm } from './settle-form';
import { putMessage, readOpenQuestions, readOpenRequests, readTurnMessage } from './transcript';
import { interrupt, stop, wake } from './turns';

async function enqueueFrom(chat: Chat, person: Person, text: string, attachments: Attachment[] = []) {
  await heardFromPerson(chat.tx, chat.task, person, text);
  return enqueue(chat, { text, author: person.name, authorId: person.userId, attachments });
}

/** What a person can do in a chat. Commands only write; the runtimes follow what was committed. */
export class ChatCommands {
  constructor(
    private readonly log: EventLog,
    private readonly runtimes: Runtimes,
    private readonly workspaces: Workspaces,
  ) {}

  send(actor: Actor, input: SendInput) {
    return this.sendWith(actor, 'chat.send', input, (tx, task, person) => sendFromPerson(tx, task, person, input));
  }

  /** For a message that is put together under the task's lock. `work` calls `sendFromPerson`. */
  async sendWith<Result extends object>(actor: Actor, operation: string, input: ChatCommand, work: TaskWork<Result>) {
    requireRole(actor, 'member');
    await this.workspaces.noticeLostCheckout({ projectId: actor.projectId, taskId: input.taskId });
    return this.inTask(actor, operation, input, work);
  }

  newAgent(actor: Actor, input: NewAgentInput) {
    return this.inTask(actor, 'chat.new', input, async (tx, task, person) => {
      const chat = await startChat(tx, task, await plainProfile(tx.db, task.projectId, input.agentId));
      const { text = '', attachmentIds = [], planFirst, settings } = input;
      await applyOpening(chat);
      await updateSession(chat, { ...settings, planFirst: planFirst ?? chat.session.planFirst });
      const attachments = await claimUploads(tx.db, task, attachmentIds);
      if (text || attachments.length > 0) await enqueueFrom(chat, person, text, attachments);
      await wake(chat);
      return addressOf(chat);
    });
  }

  resume(actor: Actor, input: ChatCommand) {
    return this.inChat(actor, 'chat.resume', input, async (chat) => {
      refuseClosed(chat);
      await releaseHolds(chat);
      await wake(chat);
    });
  }

  /** Resume for a failed or cancelled session, which a send alone never wakes. */
  restart(actor: Actor, input: ChatCommand) {
    return this.inChat(actor, 'chat.restart', input, (chat) => {
      refuseReplaced(chat);
      return wake(chat);
    });
  }

  /** A turn is never repeated by itself; this is how a person asks for it. */
  sendAgain(actor: Actor, input: ChatCommand) {
    return this.inChat(actor, 'chat.again', input, async (chat, person) => {
      refuseClosed(chat);
      const message = await readTurnMessage(chat.tx.db, chat.session);
      if (!message) throw new AppError('precondition', phrase`Nothing has been sent in this chat yet.`);
      // Whatever waits behind a failed turn was written to follow it.
      await moveToFront(chat, await enqueueFrom(chat, person, message.text, message.body.attachments));
      await wake(chat);
    });
  }

  stop(actor: Actor, input: StopInput) {
    return this.inChat(actor, 'chat.stop', input, async (chat, person) => {
      const { tx, task, session } = chat;
      if (input.turn !== undefined && input.turn !== currentTurn(session)) return;
      if (session.state === 'running') tx.raise('person_acted', { person, taskId: task.id, action: 'stopped' });
      await stop(chat);
    });
  }

  end(actor: Actor, input: ChatCommand) {
    return this.inChat(actor, 'chat.end', input, (chat) => interrupt(chat, 'end'));
  }

  reviseQueued(actor: Actor, input: QueuedInput & { text?: string }) {
    const { messageId, text } = input;
    return this.inChat(actor, 'chat.queue', input, (chat, person) => {
      const revision = text === undefined ? null : { text, authorId: person.userId, editor: null };
      return changeQueue(chat, () => reviseQueued(chat, messageId, revision));
    });
  }

  /** Keeps a queued message from going out while it is being edited, or lets it go unchanged. */
  holdQueued(actor: Actor, input: HoldQueuedInput) {
    return this.inChat(actor, 'chat.hold', input, (chat, person) =>
      holdForEdit(chat, input.messageId, person.name, input.held),
    );
  }

  answer(actor: Actor, input: AnswerInput) {
    return this.inChat(actor, 'chat.answer', input, async (chat, person) => {
      const request = (await readOpenRequests(chat.tx.db, chat.session.id))
        .filter((open) => isKind(open, 'permission'))
        .find(({ id }) => input.messageId === undefined || id === input.messageId);
      if (!request)
        throw new AppError(
          'conflict',
          phrase`No such request is open: it was already answered, or its turn has ended.`,
        );
      const { options } = request.body;
      const option = options.find(
        ({ kind, name }) => kind === input.kind && (input.name === undefined || name === input.name),
      );
      if (!option)
        throw new AppError('validation', phrase`The agent offers only: ${options.map(({ kind }) => kind).join(', ')}.`);
      await putMessage(chat, {
        ...request,
        body: { ...request.body, answer: { status: 'answered', option, by: person.name } },
      });
      const action = option.kind.startsWith('allow') ? 'allowed' : 'refused';
      chat.tx.raise('person_acted', { person, taskId: chat.task.id, action, subject: request.text });
    });
  }

  /** Answers the agent's question. It is settled once, and the answer goes out as a message. */
  reply(actor: Actor, input: ReplyInput) {
    return this.inChat(actor, 'chat.reply', input, async (chat, person) => {
      const question = (await readOpenQuestions(chat.tx.db, chat.session.id)).find(({ id }) => id === input.messageId);
      if (!question)
        throw new AppError('conflict', phrase`That question is closed: it was answered, or a newer turn began.`);
      await putMessage(chat, {
        ...question,
        body: { ...question.body, answer: { status: 'answered', by: person.name } },
      });
      await enqueueFrom(chat, person, input.text);
      await wake(chat);
    });
  }

  /** A handoff that a person asks for. It is the one way in which a follow-up comes to drive the workflow. */
  takeOver(actor: Actor, input: ChatCommand) {
    return this.inChat(actor, 'chat.takeOver', input, async (chat) => {
      refuseClosed(chat);
      if (!isActive(chat.task.state)) throw taskHasEnded(chat.task.state);
      await handOver(chat);
      chat.tx.raise('delivery_due', { taskId: chat.task.id });
    });
  }

  /** The values stay out of the request key's record, as even a hash can give a short secret away. */
  answerForm(actor: Actor, { values, ...input }: AnswerFormInput) {
    return this.inChat(actor, 'chat.answerForm', input, (chat, person) =>
      answerForm(chat, person, input.messageId, values),
    );
  }

  declineForm(actor: Actor, input: FormCommand) {
    return this.inChat(actor, 'chat.declineForm', input, (chat, person) => declineForm(chat, person, input.messageId));
  }

  /** Sets the mode, the model or an option on the running agent, if there is one, and keeps it for every later start. */
  async configure(actor: Actor, { taskId, sessionId, ...choice }: ConfigureInput | SetOptionInput) {
    requireRole(actor, 'member');
    const before = await requireSession(this.log.db, actor.projectId, { taskId, sessionId });
    refuseUnoffered(before.controls, choice);
    const reported = before.hasRuntime ? await this.runtimes.set(before, choice) : undefined;
    return this.inChat(actor, 'chat.configure', { taskId, sessionId: before.id }, (chat) =>
      storeChoice(chat, before, choice, reported),
    );
  }

  private inChat(
    actor: Actor,
    operation: string,
    input: ChatCommand,
    work: (chat: Chat, person: Person) => Promise<void>,
  ) {
    return this.inTask(actor, operation, input, async (tx, task, person) => {
      const chat = { tx, task, session: await requireSession(tx.db, task.projectId, input) };
      // A chat that a run is using takes nothing from a person but Stop.
      if (operation !== 'chat.stop') refuseWhileRunUsesChat(chat);
      await work(chat, person);
      return addressOf(chat);
    });
  }

  private inTask<Result extends object>(actor: Actor, operation: string, input: ChatCommand, work: TaskWork<Result>) {
    return commitOnTask(this.log, actor, operation, input, (tx, task, person) => {
      refuseArchived(task);
      return work(tx, task, person);
    });
  }
}

import type { CreateElicitationRequest, RequestPermissionRequest } from '@agentclientprotocol/sdk';
import type { FormAnswer, FormField, FormReply } from '@/domain/agent-form';
import { limits } from '@/domain/limits';
import { closed } from '@/domain/message';
import { storable } from '@/domain/storable';
import { readForm } from '../acp/form';
import { isOwnTool } from '../acp/tool-server';
import type { Recorder } from './recorder';
import { putMessage, putNotice, readOpenRequests } from './transcript';
import type { TranscriptWriter } from './transcript-writer';
import { answerFormUnattended, answerUnattended, type PermissionContext } from './unattended';

const FORM_CHARACTERS = 100_000;

interface RequestsDeps {
  recorder: Recorder;
  writer: TranscriptWriter;
  /** As they are when a request arrives. */
  circumstances(): PermissionContext;
  /** A request was put to a person, or was settled. */
  onChange(): void;
}

/** The agent's open calls, by the id of the message that asks. */
type Waiting<Reply> = Map<string, (reply: Reply) => void>;

/** What one agent process asks of a person while it waits for the answer. */
export class AgentRequests {
  private readonly permissions: Waiting<string | null> = new Map();
  private readonly forms: Waiting<FormReply> = new Map();

  constructor(private readonly deps: RequestsDeps) {}

  get isAnyOpen() {
    return this.permissions.size + this.forms.size > 0;
  }

  private get isFull() {
    return this.permissions.size + this.forms.size >= limits.openPermissions;
  }

  /** Resolves with the chosen option's id, or null if the request was not answered. */
  async askPermission(request: RequestPermissionRequest, withdrawn: AbortSignal) {
    const { recorder, circumstances } = this.deps;
    if (request.options.length === 0) return null;
    const once = request.options.find(({ kind }) => kind === 'allow_once');
    const call = recorder.requestedCall(request);
    if (once && isOwnTool(request, call)) return once.optionId;
    const answer = answerUnattended(request, call, circumstances());
    if (answer) {
      recorder.recordPermission(request, answer);
      return answer.status === 'answered' ? answer.option.optionId : null;
    }
    if (this.isFull) {
      recorder.recordPermission(request, { status: 'expired' });
      return null;
    }
    return this.awaitPerson(this.permissions, recorder.recordPermission(request), withdrawn);
  }

  async askForm(request: CreateElicitationRequest, withdrawn: AbortSignal): Promise<FormReply> {
    const { message } = request;
    const fields = readForm(request);
    if (!fields) return this.refuseForm(message, `Its mode, "${request.mode}", is not a form.`);
    if (message.length + JSON.stringify(fields).length > FORM_CHARACTERS) {
      return this.refuseForm(message, `It is longer than ${FORM_CHARACTERS.toLocaleString('en')} characters.`);
    }
    const answer = answerFormUnattended(this.deps.circumstances()) ?? { status: this.isFull ? 'expired' : 'open' };
    const messageId = this.recordForm(message, fields, answer);
    if (answer.status === 'open') return this.awaitPerson(this.forms, messageId, withdrawn);
    return { action: answer.status === 'declined' ? 'decline' : 'cancel' };
  }

  settlePermission(messageId: string, optionId: string | null) {
    this.settle(this.permissions, messageId, optionId);
  }

  settleForm(messageId: string, reply: FormReply) {
    this.settle(this.forms, messageId, reply);
  }

  private recordForm(text: string, fields: FormField[], usual: FormAnswer) {
    const id = this.deps.recorder.newMessageId();
    void this.deps.writer.commit((chat) => {
      // A form that arrives after Stop was pressed is stored as expired.
      const answer: FormAnswer = chat.session.stopping && usual.status === 'open' ? { status: 'expired' } : usual;
      return putMessage(chat, storable({ id, text, body: { kind: 'form', fields, answer } }));
    });
    return id;
  }

  private refuseForm(message: string, why: string): FormReply {
    const cause = `${why.slice(0, 200)}\n${message.slice(0, 2000)}`;
    void this.deps.writer.commit((chat) => putNotice(chat, { code: 'question_unshown', cause }));
    return { action: 'cancel' };
  }

  private awaitPerson<Reply>(waiting: Waiting<Reply>, messageId: string, withdrawn: AbortSignal) {
    return new Promise<Reply>((resolve) => {
      waiting.set(messageId, resolve);
      this.deps.onChange();
      const withdraw = () => waiting.has(messageId) && this.withdraw(messageId);
      if (withdrawn.aborted) withdraw();
      else withdrawn.addEventListener('abort', withdraw);
    });
  }

  /** A withdrawal goes through the database, as an answer does, so that only the first of the two counts. */
  private withdraw(messageId: string) {
    void this.deps.writer.commit(async (chat) => {
      const request = (await readOpenRequests(chat.tx.db, chat.session.id)).find(({ id }) => id === messageId);
      if (request) await putMessage(chat, { ...request, body: closed(request.body) });
    });
  }

  private settle<Reply>(waiting: Waiting<Reply>, messageId: string, reply: Reply) {
    waiting.get(messageId)?.(reply);
    waiting.delete(messageId);
    this.deps.onChange();
  }
}

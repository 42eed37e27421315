import type { ContentChunk, RequestPermissionRequest, SessionUpdate } from '@agentclientprotocol/sdk';
import { newId } from '@/common/id';
import { limits } from '@/domain/limits';
import type { MessageBody, MessageDraft, PermissionAnswer, ToolDetail, ToolStatus } from '@/domain/message';
import { policyOf } from '@/domain/session-policy';
import { storable, storableText } from '@/domain/storable';
import { type AgentUpdate, type CallUpdate, hasEnded } from '../acp/agent-update';
import { readNotice } from '../acp/notice';
import { planIn } from '../acp/plan-request';
import { describeToolCall, type KnownCall, mergeToolCall } from '../acp/tool-call';
import { standsForUnknownUpdate } from '../acp/unknown-update';
import { contentAsText } from './agent-content';
import { type Chat, updateSession } from './chat';
import { Compactions } from './compactions';
import { storeToolOutput } from './files';
import { blockForRepeats, RepeatWatch } from './progress';
import { mayWrite, refusal } from './read-only';
import { noteSpending, recordCost } from './spending';
import { noticeDraft, putMessage } from './transcript';
import type { StreamingText, TranscriptWriter } from './transcript-writer';

const TITLE_CHARACTERS = 500;
const UNKNOWN_KINDS_PER_TURN = 20;
const ENDS_IN_HALF_A_PAIR = /[\uD800-\uDBFF]$/;

interface RecordedCall {
  messageId: string;
  call: KnownCall;
  /** The message of the call that started the subagent which makes this one. */
  parentId?: string;
  isParent?: true;
}

/** A call that is nested too deeply to measure cannot be stored either, and a notice is stored in its place. */
function sizeOf({ printed, ...call }: KnownCall) {
  try {
    return JSON.stringify(call).length + (printed?.text.length ?? 0);
  } catch {
    return 0;
  }
}

/** Turns what an agent sends into messages of the transcript. */
export class Recorder {
  private speaking: (StreamingText & { providerId: string | null }) | null = null;
  private heldBack = '';
  private planId: string | null = null;
  private repeats = new RepeatWatch();
  private readonly toolCalls = new Map<string, RecordedCall>();
  /** Those that have not ended, oldest first. */
  private readonly openCalls = new Map<string, RecordedCall>();
  /** Those that earlier turns left open, oldest first. A command can run on, and report its end much later. */
  private readonly leftOpen = new Map<string, RecordedCall>();
  private readonly compactions = new Compactions();
  private readonly unknownKinds = new Set<string>();

  constructor(
    private readonly writer: TranscriptWriter,
    private readonly cwd: string,
  ) {}

  /** Agents may use a tool call's id again in a later turn. */
  beginTurn() {
    this.speaking = null;
    this.heldBack = '';
    this.planId = null;
    this.repeats = new RepeatWatch();
    for (const recorded of this.openCalls.values()) this.leftOpen.set(recorded.call.toolCallId, recorded);
    for (const id of [...this.leftOpen.keys()].slice(0, -limits.openToolCalls)) this.leftOpen.delete(id);
    this.toolCalls.clear();
    this.openCalls.clear();
    this.unknownKinds.clear();
  }

  record(update: AgentUpdate) {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        return this.say('agent', update);
      case 'agent_thought_chunk':
        return this.say('thought', update);
      case 'tool_call':
        this.leftOpen.delete(update.toolCallId);
        return this.recordToolCall(update);
      case 'tool_call_update':
        return this.recordToolCall(update);
      case 'compaction_update':
      case 'compaction_summary_chunk':
        return this.put(this.compactions.draftAfter(update, () => this.newMessageId()));
      case 'plan': {
        this.planId ??= this.newMessageId();
        const entries = update.entries.map(({ content, status }) => ({ text: content, status }));
        return this.put({ id: this.planId, text: '', body: { kind: 'plan', entries } });
      }
      case 'notice':
        return this.recordNotice(update);
      case 'usage_update': {
        const { used, size, cost } = update;
        if (cost) this.writer.write('cost', (chat) => recordCost(chat, cost));
        return this.writer.write('context', async (chat) => {
          await updateSession(chat, { context: { used, size } });
          noteSpending(chat);
        });
      }
    }
  }

  /** The whole call that a permission request is about. The request holds only the fields that are new. */
  requestedCall({ toolCall }: RequestPermissionRequest) {
    return mergeToolCall(this.toolCalls.get(toolCall.toolCallId)?.call, toolCall);
  }

  /** Returns the id of the message that asks. */
  recordPermission(request: RequestPermissionRequest, settled?: PermissionAnswer) {
    const call = this.requestedCall(request);
    const id = this.newMessageId();
    const offered = request.options.map(({ optionId, name, kind }) => ({ optionId, name, kind }));
    void this.writer.commit((chat) => {
      // A request that arrives after Stop is stored as expired; the protocol wants it answered as cancelled.
      const usual: PermissionAnswer = settled ?? { status: chat.session.stopping ? 'expired' : 'open' };
      const answer = policyOf(chat.session).isReadOnly && mayWrite(call) ? refusal(offered) : usual;
      return this.putCall(chat, id, call, (detail) => ({
        kind: 'permission',
        options: offered,
        answer,
        detail,
        plan: planIn(call),
      }));
    });
    return id;
  }

  private say(kind: 'agent' | 'thought', { content, messageId: providerId = null }: ContentChunk) {
    const piece = contentAsText(content, this.writer);
    // A character can be split between two chunks.
    const joined = this.heldBack + piece;
    this.heldBack = ENDS_IN_HALF_A_PAIR.test(joined) ? joined.slice(-1) : '';
    let text = storableText(this.heldBack ? joined.slice(0, -1) : joined);

    while (text) {
      const current = this.speaking;
      const continues =
        current?.draft.body.kind === kind &&
        current.draft.text.length < limits.messageCharacters &&
        (!providerId || !current.providerId || providerId === current.providerId);
      if (!continues && !text.trim()) return;
      const message = continues
        ? current
        : { draft: { id: newId('message'), text: '', body: { kind } }, stored: null, providerId };
      const room = limits.messageCharacters - message.draft.text.length;
      const end = ENDS_IN_HALF_A_PAIR.test(text.slice(0, room)) ? room + 1 : room;
      this.speaking = message;
      this.writer.append(message, text.slice(0, end));
      text = text.slice(end);
    }
  }

  private recordNotice(notice: Extract<SessionUpdate, { sessionUpdate: 'notice' }>) {
    const { title } = notice;
    if (standsForUnknownUpdate(notice)) {
      if (this.unknownKinds.has(title) || this.unknownKinds.size >= UNKNOWN_KINDS_PER_TURN) return;
      this.unknownKinds.add(title);
      // It can come at any moment, so it does not end the text before it.
      return this.put(noticeDraft({ ...readNotice(notice), code: 'unknown_update' }));
    }
    this.speaking = null;
    this.put(noticeDraft(readNotice(notice)));
  }

  private recordToolCall(update: CallUpdate) {
    const { toolCallId } = update;
    const earlier = this.toolCalls.get(toolCallId) ?? this.leftOpen.get(toolCallId);
    const call = mergeToolCall(earlier?.call, update);
    const recorded = earlier ? Object.assign(earlier, { call }) : this.newCall(call);
    this.leftOpen.delete(toolCallId);
    this.toolCalls.set(toolCallId, recorded);
    this.writeCall(recorded);
    this.limitOpenCalls(recorded);
    if (!earlier) this.writer.write('spending', async (chat) => noteSpending(chat));
    if (this.repeats.see(call, !earlier)) void this.writer.commit(blockForRepeats);
  }

  /** A call goes under its parent only within one turn. In a later one, nobody would look for it there. */
  private newCall(call: KnownCall): RecordedCall {
    const parent = call.parentCallId === undefined ? undefined : this.toolCalls.get(call.parentCallId);
    if (!parent) return { messageId: this.newMessageId(), call };
    if (!parent.isParent) this.writeCall(Object.assign(parent, { isParent: true }));
    // A subagent can work while the reply is being written, which its calls then do not interrupt.
    return { messageId: newId('message'), call, parentId: parent.messageId };
  }

  /** The end of a turn closes all its open calls in one transaction, so there must never be many. */
  private limitOpenCalls(latest: RecordedCall) {
    if (hasEnded(latest.call)) this.openCalls.delete(latest.messageId);
    else this.openCalls.set(latest.messageId, latest);
    const [oldest] = this.openCalls.values();
    if (!oldest || this.openCalls.size <= limits.openToolCalls) return;
    this.openCalls.delete(oldest.messageId);
    this.writeCall(oldest, 'unfinished');
  }

  private writeCall(
    { messageId, call, parentId, isParent }: RecordedCall,
    status: ToolStatus = call.status ?? 'pending',
  ) {
    const facts = { toolKind: call.kind ?? 'other', status, exitCode: call.exitCode, parentId, isParent };
    this.writer.write(
      messageId,
      (chat) => this.putCall(chat, messageId, call, (detail) => ({ kind: 'tool', ...facts, detail })),
      sizeOf(call),
    );
  }

  private async putCall(chat: Chat, id: string, call: KnownCall, bodyWith: (detail: ToolDetail) => MessageBody) {
    const shorten = (text: string) => text.replaceAll(`${this.cwd}/`, '');
    const { detail, whole } = describeToolCall(call, shorten, `${id}.txt`);
    if (detail.overflow && whole) await storeToolOutput(chat, detail.overflow.fileId, whole);
    const text = shorten(call.title ?? call.name ?? call.toolCallId).slice(0, TITLE_CHARACTERS);
    await putMessage(chat, storable({ id, text, body: bodyWith(detail) }));
  }

  private put(draft: MessageDraft) {
    this.writer.write(draft.id, (chat) => putMessage(chat, storable(draft)));
  }

  /** Any other message ends the text before it. */
  newMessageId() {
    this.speaking = null;
    return newId('message');
  }
}

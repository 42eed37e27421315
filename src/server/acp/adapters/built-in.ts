import type { ContentBlock, RequestPermissionRequest, SessionUpdate } from '@agentclientprotocol/sdk';
import { SLASH_COMMAND } from '@/domain/slash-command';
import type { ReportedEnding } from '@/domain/turn-ending';
import type { AgentFailure } from '../agent-failure';
import { type AgentUpdate, isCallUpdate, replyText } from '../agent-update';
import { plainError, wordsOf } from './error-wording';
import { Adapter } from './standard';

const NO_OUTPUT = 'The model gave no reply, and nothing was done.';

const isReply = (update: SessionUpdate) =>
  update.sessionUpdate === 'agent_message_chunk' && replyText(update)?.trim() !== '';

/** Thoughts do not count: a model can think and then be blocked. */
export const isOutput = (update: SessionUpdate) =>
  isReply(update) || isCallUpdate(update) || update.sessionUpdate === 'plan';

/**
 * What the five built-in agents have in common. They say `end_turn` when the model's reply was empty, and some also
 * when they give up over a refused request. A custom agent may well work in silence, so it is taken at its word.
 */
export class BuiltInAdapter extends Adapter {
  protected isInTurn = false;
  /** These two are set by the adapters of agents that tell of such work. */
  protected hasTasks = false;
  protected hasOwnWork = false;
  private owesOutput = false;
  private isSilentSinceRefusal = false;

  override get hasBackgroundWork() {
    return this.hasTasks;
  }

  override get isWorkingByItself() {
    return this.hasOwnWork;
  }

  override beginTurn(prompt: ContentBlock[]) {
    super.beginTurn(prompt);
    this.isInTurn = true;
    this.hasOwnWork = false;
    this.isSilentSinceRefusal = false;
    const message = prompt.findLast((block) => block.type === 'text');
    // A command such as /compact can rightly say nothing.
    this.owesOutput = !SLASH_COMMAND.test(message?.text ?? '');
  }

  override translate(update: SessionUpdate, sessionId = '') {
    const updates = this.rewrite(update, sessionId);
    if (updates.some(isOutput)) this.owesOutput = false;
    if (updates.some(isReply)) this.isSilentSinceRefusal = false;
    return updates;
  }

  override noteAnswer(request: RequestPermissionRequest, optionId: string | null) {
    const earlier = this.refusal;
    super.noteAnswer(request, optionId);
    this.owesOutput = false;
    if (this.refusal !== earlier) this.isSilentSinceRefusal = true;
  }

  override endingOfReply(stopReason: string): ReportedEnding {
    this.isInTurn = false;
    const ending = super.endingOfReply(stopReason);
    if (ending.kind !== 'finished') return ending;
    const hidden = this.hiddenEnding();
    if (hidden) return hidden;
    if (this.refusal && this.isSilentSinceRefusal) return this.refusal;
    return this.owesOutput ? { kind: 'failed', cause: NO_OUTPUT } : ending;
  }

  override endingOfError(failure: AgentFailure): ReportedEnding | null {
    this.isInTurn = false;
    const limit = this.usageLimitIn(failure) ?? super.endingOfError(failure);
    if (limit) return limit;
    return this.mayBeSignedOut(failure) ? null : { kind: 'failed', cause: plainError(wordsOf(failure)) };
  }

  /** The updates that stand for one that the agent sent. */
  protected rewrite(update: SessionUpdate, _sessionId: string): AgentUpdate[] {
    return [update];
  }

  /** How a turn that the agent calls finished has really ended, if its updates have shown otherwise. */
  protected hiddenEnding(): ReportedEnding | null {
    return null;
  }

  /** For an agent that marks a usage limit by more than its wording. */
  protected usageLimitIn(_failure: AgentFailure): ReportedEnding | null {
    return null;
  }

  protected mayBeSignedOut({ reason }: AgentFailure) {
    return reason === 'signed_out';
  }
}

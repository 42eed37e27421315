import type {
  ClientCapabilities,
  ContentBlock,
  RequestPermissionRequest,
  SessionUpdate,
} from '@agentclientprotocol/sdk';
import type { Clock } from '@/common/clock';
import type { ReportedEnding } from '@/domain/turn-ending';
import type { AgentFailure } from '../agent-failure';
import type { AgentUpdate } from '../agent-update';
import { plainError, tellsOfUsageLimit, wordsOf } from './error-wording';
import { resetTimeIn } from './reset-time';

const TOO_MANY_REQUESTS = 429;
const STOP_REASON_CHARACTERS = 200;

type Meta = Record<string, unknown> | undefined;

/** Reads one conversation with an agent that does as the protocol says. A subclass holds one agent's peculiarities. */
export class Adapter {
  /** What we declare to this agent only. */
  readonly capabilities: ClientCapabilities = {};
  /** Extensions to ask for, as `_meta` of `initialize`. */
  readonly initializeMeta: Meta = undefined;
  /** The same, for the request that opens or reopens the conversation. */
  readonly sessionMeta: Meta = undefined;
  /** What to do on each notification of the agent's own, by method. */
  readonly notifications: Record<string, (params: unknown) => void> = {};
  /** What was last refused in this turn. */
  protected refusal: Extract<ReportedEnding, { kind: 'refused' }> | null = null;

  constructor(protected readonly clock: Clock) {}

  /** Something that it started is still running, although its turn may have ended. */
  get hasBackgroundWork() {
    return false;
  }

  /** It has said that it works without a prompt, and not yet that it has done. Most agents say neither. */
  get isWorkingByItself() {
    return false;
  }

  /** The prompt as it is sent. */
  translatePrompt(prompt: ContentBlock[]) {
    return prompt;
  }

  beginTurn(_prompt: ContentBlock[]) {
    this.refusal = null;
  }

  /** The updates to record for one that the agent sent, in its own session or in a subagent's. */
  translate(update: SessionUpdate, _sessionId?: string): AgentUpdate[] {
    return [update];
  }

  /** The request as it is put to a person. */
  translateRequest(request: RequestPermissionRequest) {
    return request;
  }

  /** `optionId` is null if the request was not answered. */
  noteAnswer(request: RequestPermissionRequest, optionId: string | null) {
    const { options, toolCall } = this.translateRequest(request);
    if (options.some((option) => option.optionId === optionId && option.kind.startsWith('allow'))) return;
    this.refusal = { kind: 'refused', what: toolCall.kind === 'switch_mode' ? 'plan' : 'permission' };
  }

  endingOfReply(stopReason: string): ReportedEnding {
    if (stopReason === 'end_turn') return { kind: 'finished' };
    if (stopReason === 'cancelled' && this.refusal) return this.refusal;
    return { kind: 'failed', cause: stopReason.slice(0, STOP_REASON_CHARACTERS), isCutShort: true };
  }

  /** Null leaves it an ordinary error of the turn. */
  endingOfError(failure: AgentFailure): ReportedEnding | null {
    const isLimit = failure.reply?.code === TOO_MANY_REQUESTS || tellsOfUsageLimit(failure.message);
    return isLimit ? this.outOfQuota(wordsOf(failure)) : null;
  }

  protected outOfQuota(error: string, resetsAt = resetTimeIn(error, this.clock.now())): ReportedEnding {
    return { kind: 'out_of_quota', cause: plainError(error), resetsAt };
  }
}

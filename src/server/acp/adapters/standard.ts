import type { ContentBlock, RequestPermissionRequest, SessionUpdate } from '@agentclientprotocol/sdk';
import type { Clock } from '@/common/clock';
import type { ReportedEnding } from '@/domain/turn-ending';
import type { AgentFailure } from '../agent-failure';

/** Reads one conversation with an agent that does as the protocol says. A subclass holds one agent's peculiarities. */
export class Adapter {
  constructor(protected readonly clock: Clock) {}

  /** Extensions to ask for, as `clientCapabilities._meta`. */
  get clientMeta(): Record<string, unknown> | undefined {
    return undefined;
  }

  /** Something that it started is still running, although its turn may have ended. */
  get hasBackgroundWork() {
    return false;
  }

  beginTurn(_prompt: ContentBlock[]) {}

  /** The updates to record for one that the agent sent. */
  translate(update: SessionUpdate): SessionUpdate[] {
    return [update];
  }

  /** The request as it is put to a person. */
  translateRequest(request: RequestPermissionRequest) {
    return request;
  }

  /** `optionId` is null if the request was not answered. */
  noteAnswer(_request: RequestPermissionRequest, _optionId: string | null) {}

  endingOfReply(stopReason: string): ReportedEnding {
    return stopReason === 'end_turn' ? { kind: 'finished' } : { kind: 'failed', cause: stopReason, isCutShort: true };
  }

  /** Null leaves it an ordinary error of the turn. */
  endingOfError(_failure: AgentFailure): ReportedEnding | null {
    return null;
  }
}

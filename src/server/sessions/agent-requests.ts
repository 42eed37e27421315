import type { RequestPermissionRequest } from '@agentclientprotocol/sdk';
import { limits } from '@/domain/limits';
import { isOwnTool } from '../acp/tool-server';
import type { Recorder } from './recorder';
import type { TranscriptWriter } from './transcript-writer';
import { answerUnattended, type Circumstances } from './unattended';

interface RequestsDeps {
  recorder: Recorder;
  writer: TranscriptWriter;
  /** As they are when a request arrives. */
  circumstances(): Circumstances;
  /** A request was put to a person, or was settled. */
  onChange(): void;
}

/** What one agent process asks of a person while it waits for the answer. */
export class AgentRequests {
  /** By the id of the message that asks. */
  private readonly open = new Map<string, (optionId: string | null) => void>();

  constructor(private readonly deps: RequestsDeps) {}

  get isAnyOpen() {
    return this.open.size > 0;
  }

  /** Resolves with the chosen option's id, or null if the request was not answered. */
  async askPermission(request: RequestPermissionRequest) {
    const { recorder, circumstances, onChange } = this.deps;
    if (request.options.length === 0) return null;
    const once = request.options.find(({ kind }) => kind === 'allow_once');
    const call = recorder.callBehind(request);
    if (once && isOwnTool(request, call)) return once.optionId;
    const answer = answerUnattended(request, call, circumstances());
    if (answer) {
      recorder.recordPermission(request, answer);
      return answer.status === 'answered' ? answer.option.optionId : null;
    }
    if (this.open.size >= limits.openPermissions) {
      recorder.recordPermission(request, { status: 'expired' });
      return null;
    }
    return new Promise<string | null>((resolve) => {
      this.open.set(recorder.recordPermission(request), resolve);
      onChange();
    });
  }

  settlePermission(messageId: string, optionId: string | null) {
    this.open.get(messageId)?.(optionId);
    this.open.delete(messageId);
    this.deps.onChange();
  }
}

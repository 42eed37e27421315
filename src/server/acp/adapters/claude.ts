import type { RequestPermissionRequest, SessionUpdate } from '@agentclientprotocol/sdk';
import { z } from 'zod';
import type { AgentFailure } from '../agent-failure';
import { type AgentUpdate, isCallUpdate } from '../agent-update';
import { BuiltInAdapter, isOutput } from './built-in';
import { tellsOfUsageLimit, wordsOf } from './error-wording';
import { plausibleReset } from './reset-time';

const rateLimit = z.object({ status: z.string(), resetsAt: z.number().optional() });
const errorData = z.object({ errorKind: z.string() });
const subagentCall = z.object({ claudeCode: z.object({ parentToolUseId: z.string() }) });
const sdkMessage = z.object({
  message: z.object({
    tasks: z.array(z.object({ ambient: z.boolean().optional() })).optional(),
    state: z.string().optional(),
    rate_limit_info: rateLimit.optional(),
  }),
});

export class ClaudeAdapter extends BuiltInAdapter {
  override readonly sessionMeta = {
    claudeCode: {
      // Version 1 of the protocol has no words for these, so the adapter is asked to pass on Claude Code's own.
      emitRawSDKMessages: [
        { type: 'system', subtype: 'background_tasks_changed' },
        { type: 'system', subtype: 'session_state_changed' },
        { type: 'rate_limit_event' },
      ],
      // It would otherwise call the model after each turn, for a suggestion that we do not show.
      options: { promptSuggestions: false },
    },
  };
  override readonly notifications = { '_claude/sdkMessage': (params: unknown) => this.readSdkMessage(params) };
  private isIdle = true;
  /** It is sent only when it changes, so it outlives the turn. */
  private rateLimit: z.infer<typeof rateLimit> | undefined;

  /** To clear its context, it goes on under an id that it never tells us. A later Resume would lose all that followed. */
  override translateRequest(request: RequestPermissionRequest) {
    return { ...request, options: request.options.filter(({ optionId }) => !optionId.startsWith('exit-plan-clear-')) };
  }

  protected override rewrite(update: SessionUpdate): AgentUpdate[] {
    // If a command ends together with the turn, Claude goes on without having been idle.
    if (!this.isInTurn && !this.isIdle && isOutput(update)) this.hasOwnWork = true;
    if (update.sessionUpdate === 'usage_update')
      this.rateLimit = rateLimit.safeParse(update._meta?.['_claude/rateLimit']).data ?? this.rateLimit;
    if (!isCallUpdate(update)) return [update];
    return [{ ...update, parentCallId: subagentCall.safeParse(update._meta).data?.claudeCode.parentToolUseId }];
  }

  protected override usageLimitIn(failure: AgentFailure) {
    const message = wordsOf(failure);
    const kind = errorData.safeParse(failure.reply?.data).data?.errorKind;
    if (kind === 'billing_error') return this.outOfQuota(message);
    // A plan's limit also reads "rejected" while extra usage pays for the calls, so the error must agree.
    if (this.rateLimit?.status !== 'rejected' || !(kind === 'rate_limit' || tellsOfUsageLimit(message))) return null;
    const resetsAt = plausibleReset((this.rateLimit.resetsAt ?? 0) * 1000, this.clock.now());
    return this.outOfQuota(message, resetsAt ?? undefined);
  }

  private readSdkMessage(params: unknown) {
    const { tasks, state, rate_limit_info } = sdkMessage.safeParse(params).data?.message ?? {};
    if (tasks) this.hasTasks = tasks.some(({ ambient }) => !ambient);
    if (rate_limit_info) this.rateLimit = rate_limit_info;
    if (!state) return;
    const wasIdle = this.isIdle;
    this.isIdle = state === 'idle';
    this.hasOwnWork = !this.isIdle && !this.isInTurn && (wasIdle || this.hasOwnWork);
  }
}

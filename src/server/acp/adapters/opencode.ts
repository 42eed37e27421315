import type { SessionUpdate } from '@agentclientprotocol/sdk';
import { z } from 'zod';
import type { AgentFailure } from '../agent-failure';
import { type AgentUpdate, isCallUpdate } from '../agent-update';
import { BuiltInAdapter } from './built-in';

const ABOUT_CREDENTIALS = /key|auth|credential|token|sign.?in|log.?in|forbidden|\b40[13]\b/i;

const commandResult = z.object({ metadata: z.object({ exit: z.number().int() }) });
const providerError = z.object({ errorName: z.literal('APIError') });

export class OpenCodeAdapter extends BuiltInAdapter {
  protected override rewrite(update: SessionUpdate): AgentUpdate[] {
    if (!isCallUpdate(update)) return [update];
    // It calls a command completed whatever its exit code.
    return [{ ...update, exitCode: commandResult.safeParse(update.rawOutput).data?.metadata.exit }];
  }

  /** It reports being signed out as an internal error. Only a provider's words about something else rule that out. */
  protected override mayBeSignedOut({ message, reply }: AgentFailure) {
    return !providerError.safeParse(reply?.data).success || ABOUT_CREDENTIALS.test(message);
  }
}

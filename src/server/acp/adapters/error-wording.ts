import { z } from 'zod';
import { storableText } from '@/domain/storable';
import type { AgentFailure } from '../agent-failure';

/** A passing rate limit, a full context and a full disk are none of these. */
const USAGE_LIMIT = [
  /\b(?:usage|spend(?:ing)?|daily|weekly|monthly|\d+-hour)[ _](?:limit|cap)s?[ _](?:\w+ ){0,3}(?:reached|exceeded|exhausted)/i,
  /\b(?:hit|reached|exceeded|exhausted) (?:your|the|its) (?:[\w-]+ ){0,3}(?:(?:usage|spend(?:ing)?|daily|weekly|monthly|session|\d+-hour) (?:limit|cap)|quota)/i,
  /\bquota[ _](?:\w+ ){0,3}(?:exceeded|exhausted|reached)|\bquota will reset|\bfree usage exceeded/i,
  /\binsufficient[ _](?:quota|credits?|balance|funds)|\bcredit balance is too low/i,
  /\bout of (?:\w+ )?(?:credits|usage|quota)\b/i,
  /余额不足|额度(?:不足|已?用[完尽])|使用上限/,
];

/** Ask it only of an error's text. In a reply, such words can be about anything. */
export const tellsOfUsageLimit = (error: string) =>
  !/\b(?:disk|storage) quota/i.test(error) && USAGE_LIMIT.some((wording) => wording.test(error));

/** If an agent puts the cause after "Internal error", its data holds only labels, such as "unknown". */
export const wordsOf = ({ message, reply }: AgentFailure) =>
  reply?.message.startsWith('Internal error: ') ? reply.message : message;

const ERROR_CHARACTERS = 2000;

const providerError = z.object({ error: z.object({ message: z.string().min(1) }) });

/** An error as a person should read it: without JSON-RPC's "Internal error", or the JSON around a provider's words. */
export function plainError(error: string): string {
  const text = error.replace(/^Internal error: /, '').trim();
  try {
    return plainError(providerError.parse(JSON.parse(text)).error.message);
  } catch {
    return storableText(text.slice(0, ERROR_CHARACTERS));
  }
}

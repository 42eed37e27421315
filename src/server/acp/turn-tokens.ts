import { z } from 'zod';
import type { Tokens } from '@/domain/usage';

const count = z.int().min(0);
const optionalCount = count.nullish().transform((value) => value ?? 0);

/** Not yet in the stable protocol, so the SDK passes it on unchecked. */
const replyWithUsage = z.object({
  usage: z.object({
    inputTokens: count,
    outputTokens: count,
    totalTokens: count.nullish(),
    thoughtTokens: optionalCount,
    cachedReadTokens: optionalCount,
    cachedWriteTokens: optionalCount,
  }),
});

/**
 * The tokens in a prompt's reply, or null if it gives none. Agents differ on whether input holds the cache (Gemini's
 * does) and whether output holds the reasoning; their own total tells which.
 */
export function readTurnTokens(reply: unknown): Tokens | null {
  const usage = replyWithUsage.safeParse(reply).data?.usage;
  if (!usage) return null;
  const { inputTokens, outputTokens, thoughtTokens, cachedReadTokens, cachedWriteTokens } = usage;
  const cached = cachedReadTokens + cachedWriteTokens;
  const total = usage.totalTokens ?? inputTokens + cached + outputTokens;
  const inputIncludesCache = cached <= inputTokens && total !== inputTokens + cached + outputTokens;
  const areAllCountsSeparate = total >= inputTokens + cached + outputTokens + thoughtTokens;
  const input = inputIncludesCache && !areAllCountsSeparate ? inputTokens - cached : inputTokens;
  const outputExcludesThought = total >= input + cached + outputTokens + thoughtTokens;
  return {
    input,
    cacheWrite: cachedWriteTokens,
    cacheRead: cachedReadTokens,
    output: outputTokens + (outputExcludesThought ? thoughtTokens : 0),
  };
}

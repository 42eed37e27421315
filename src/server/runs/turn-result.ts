import { and, asc, eq, gt, sql } from 'drizzle-orm';
import { limits } from '@/domain/limits';
import { isOnlyQuestion } from '@/domain/run-warnings';
import { messages } from '../db/schema/sessions';
import type { Chat } from '../sessions/chat';

const LISTED_REFUSALS = 10;

/** What the transcript shows of a node's latest turn. */
export async function readTurnResult({ tx, session }: Chat) {
  const rows = await tx.db
    .select({
      text: messages.text,
      kind: sql<string>`${messages.body}->>'kind'`,
      chosen: sql<string | null>`${messages.body}->'answer'->'option'->>'kind'`,
    })
    .from(messages)
    .where(and(eq(messages.sessionId, session.id), gt(messages.position, session.turnPosition)))
    .orderBy(asc(messages.position));
  const { output, finalMessageAt } = joinMessages(rows.filter(({ kind }) => kind === 'agent').map(({ text }) => text));
  const refusals = rows.filter(
    ({ kind, chosen }) => kind === 'form' || (kind === 'permission' && !chosen?.startsWith('allow')),
  );
  const usedTools = rows.some(({ kind }) => kind === 'tool');
  return {
    output,
    finalMessageAt,
    refused: [...new Set(refusals.map(({ text }) => text))].slice(0, LISTED_REFUSALS),
    onlyAsks: isOnlyQuestion(output.slice(finalMessageAt), { usedTools }),
  };
}

/** A message that follows a full one is that one's continuation. */
function joinMessages(said: string[]) {
  return said.reduce(
    ({ output, finalMessageAt }, text, index) => {
      const continues = index === 0 || (said[index - 1]?.length ?? 0) >= limits.messageCharacters;
      return continues
        ? { output: output + text, finalMessageAt }
        : { output: `${output}\n\n${text}`, finalMessageAt: output.length + 2 };
    },
    { output: '', finalMessageAt: 0 },
  );
}

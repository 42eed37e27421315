import type { NodeTurn, NodeWarning } from './run';

const SHORT_REPLY_CHARACTERS = 500;
const ENDS_IN_QUESTION = /[?？][\s*_`"'”)）]*$/;
const HAS_STATEMENT = /[.!]\s|[。！\n]/;

/**
 * A guess from the reply's shape. Agents often close a real report with an offer ("Shall I also…?"), so a question
 * that follows a statement counts only if the turn did no work.
 */
export function isOnlyQuestion(reply: string, { usedTools }: { usedTools: boolean }) {
  const text = reply.trim();
  if (text.length > SHORT_REPLY_CHARACTERS || !ENDS_IN_QUESTION.test(text)) return false;
  return !usedTools || !HAS_STATEMENT.test(text);
}

/** The warnings on a node's latest turn. A refusal counts until the node has asked and been answered. */
export function warningsOf(turns: NodeTurn[]): NodeWarning[] {
  const lastAnswered = turns.slice(0, -1).findLastIndex(({ question }) => question !== undefined);
  const requests = [...new Set(turns.slice(lastAnswered + 1).flatMap(({ refused }) => refused ?? []))];
  const latest = turns.at(-1);
  const warnings: NodeWarning[] = [];
  if (requests.length > 0) warnings.push({ kind: 'refused', requests });
  if (latest?.onlyAsks || latest?.question) warnings.push({ kind: 'question' });
  return warnings;
}

import type { AgentActor } from '@/domain/access';
import type { AskUserInput } from '@/domain/agent-tool-input';
import { AppError } from '@/domain/error';
import { limits } from '@/domain/limits';
import { storableText } from '@/domain/storable';
import { releaseRuntime } from '../sessions/turns';
import { requestInput } from './coordination';
import { type LockedRun, type NodeRow, updateNode, withLatestTurn } from './run-row';
import { runChat } from './run-sessions';

/** A node's `ask_user`. Whoever coordinates the run finds the question on the turn, once that has ended. */
export async function noteQuestion(locked: LockedRun, agent: AgentActor, { question, choices }: AskUserInput) {
  const node = locked.nodes.find(({ sessionId }) => sessionId === agent.sessionId);
  const latest = node?.turns.at(-1);
  if (!node || latest?.status !== 'running') throw new AppError('conflict', 'You can ask only during your turn.');
  const asked = [question, ...choices.map((choice) => `- ${choice}`)].join('\n');
  const all = latest.question && latest.question !== asked ? `${latest.question}\n\n${asked}` : asked;
  if (all.length > limits.noteCharacters) {
    throw new AppError('validation', `question: one turn can ask ${limits.noteCharacters} characters in all.`);
  }
  await updateNode(locked, node, { turns: withLatestTurn(node, { question: all }) });
}

/** An answer can take a day, so the node's process is ended, and its time limit starts anew with the answer. */
export async function suspendForAnswer(locked: LockedRun, node: NodeRow, question: string) {
  const turns = withLatestTurn(node, { question: storableText(question.slice(0, limits.noteCharacters)) });
  await updateNode(locked, node, { status: 'waiting_input', deadline: null, turns });
  const chat = await runChat(locked, node.sessionId);
  if (chat) await releaseRuntime(chat, 'runtime_gone', 'finished');
}

export const askPerson = (locked: LockedRun, { definition, turns }: NodeRow) =>
  requestInput(locked, turns.at(-1)?.question ?? '', { nodeId: definition.id, turn: turns.length });

/** The message that takes a waiting node on; undefined until a person has answered it. */
export function answerTo({ run }: LockedRun, { status, definition, turns }: NodeRow) {
  if (status !== 'waiting_input') return undefined;
  const asked = run.questions.find(({ from }) => from?.nodeId === definition.id && from.turn === turns.length);
  if (!asked?.answer) return undefined;
  return `${asked.answeredBy} answered:\n\n${asked.answer}\n\nGo on, and reply with what you deliver.`;
}

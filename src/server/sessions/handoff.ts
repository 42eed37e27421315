import { titleForAgent } from '@/domain/intake';
import { limits } from '@/domain/limits';
import { isLive } from '@/domain/session';
import { stepPrompt } from '@/domain/step-prompt';
import { fire } from '@/domain/step-rules';
import { isActive, isWaiting } from '@/domain/task';
import type { RequestedProfile } from '@/domain/workflow';
import type { Tx } from '../live/event-log';
import { type TaskRow, updateTask } from '../tasks/task-row';
import { findStep, findWorkflow } from '../workflows/workflows';
import { applyEvent, type Chat, createChat, listSessions, type Profile, updateSession } from './chat';
import { joinPieces } from './message-pieces';
import { isSameProfile, resolveProfile } from './profile';
import { inheritQueue } from './queue';
import { storeModes } from './step-mode';
import { putNotice, readLast } from './transcript';
import { interrupt } from './turns';

async function primaryChat(tx: Tx, task: TaskRow): Promise<Chat | undefined> {
  const session = (await listSessions(tx.db, task.id)).find(({ id }) => id === task.primarySessionId);
  return session && { tx, task, session };
}

const leads = ({ session }: Chat) => isLive(session.state) && !session.followUp;

/** The chat that a step's actions are for. */
export async function leadChat(tx: Tx, task: TaskRow) {
  const primary = await primaryChat(tx, task);
  return primary && leads(primary) ? primary : undefined;
}

/** A new conversation in the task's workspace. It becomes primary if the task is active and nobody drives it. */
export async function startChat(tx: Tx, task: TaskRow, profile: Profile) {
  const takesOver = task.primarySessionId === null || (isActive(task.state) && !(await leadChat(tx, task)));
  const chat = await createChat(tx, task, profile);
  if (takesOver) await handOver(chat);
  return chat;
}

/** The first chat of a task that a person's message starts. It gets the profile and mode that its step would give it. */
export async function startStepChat(tx: Tx, task: TaskRow) {
  const workflow = await findWorkflow(tx.db, task.projectId, task.workflowId);
  const step = findStep(workflow, task.stepId);
  const chat = await chatFor(tx, task, task.entrantOfId ? null : (step.profile ?? workflow.profile));
  // An entrant that the race never started is to do the same task as its rivals.
  if (task.entrantOfId) await updateSession(chat, { briefing: stepPrompt(workflow, step, task, 1) });
  if (!isWaiting(task)) await storeModes(chat, fire(workflow, step, 'on_enter').sessionActions);
  return chat;
}

/**
 * The leading chat with that profile, after a handoff if need be. A session that an earlier handoff retired is taken up
 * again with its memory; one that a person ended or resumed is left to that person.
 */
export async function chatFor(tx: Tx, task: TaskRow, wish: RequestedProfile | null) {
  const { profile, unmatched } = await resolveProfile(tx.db, task, wish);
  let chat = await leadChat(tx, task);
  if (!chat || (wish && !isSameProfile(chat.session, profile))) {
    const earlier = (await listSessions(tx.db, task.id)).findLast(
      (session) => wish && session.retired && !session.followUp && isSameProfile(session, profile),
    );
    chat = earlier ? { tx, task, session: earlier } : await createChat(tx, task, profile);
    await handOver(chat);
  }
  const saidBefore =
    unmatched && (await readLast(tx.db, chat.session.id, { kind: 'notice', code: 'profile_unmatched' }));
  if (unmatched && (!saidBefore || saidBefore.text !== unmatched))
    await putNotice(chat, { code: 'profile_unmatched', cause: unmatched });
  return chat;
}

/** Makes the chat the one that drives the task, and retires the one that did. */
export async function handOver(chat: Chat) {
  const { tx, task, session } = chat;
  const before = task.primarySessionId === session.id ? undefined : await primaryChat(tx, task);
  if (session.followUp || session.state === 'completed') await applyEvent(chat, 'take_over');
  if (session.retired) await updateSession(chat, { retired: false });
  await updateTask(tx, task, { primarySessionId: session.id });
  if (!before) return;
  // What waited for an agent that never got to its first turn goes to the one that takes its place, too.
  if (leads(before) || before.session.turnPosition === 0) await inheritQueue(chat, before);
  // An agent that never had a turn also passes on the briefing that it was to get.
  if (before.session.turnPosition === 0 && before.session.briefing)
    await updateSession(chat, { briefing: before.session.briefing });
  if (!leads(before)) return;
  await joinPieces(tx.db, before.session.id);
  await brief(chat, before);
  await interrupt(before, 'end');
  await updateSession(before, { retired: true });
  await putNotice(before, { code: 'handed_over', cause: session.agentName });
}

/** Ends a chat, and gives a new one its queue and its place: the lead of the task, if it had that. */
export async function replaceChat(before: Chat, heir: Chat) {
  const { tx, task, session } = before;
  await inheritQueue(heir, before);
  await interrupt(before, 'end');
  if (task.primarySessionId !== session.id || session.followUp) return;
  await updateSession(before, { retired: true });
  await updateTask(tx, task, { primarySessionId: heir.session.id });
}

/** The files show what was done, but not what was meant or found, so the last words go along. */
async function brief(chat: Chat, before: Chat) {
  const said = before.session.turnSummary ?? (await readLast(chat.tx.db, before.session.id, { kind: 'agent' }))?.text;
  if (!said) return;
  const lastWords = said.slice(-limits.noteCharacters).toWellFormed();
  const briefing = [
    `You take over the task "${titleForAgent(chat.task)}" from another agent, in the same workspace. It ended with:`,
    `<previous-agent>\n${lastWords}\n</previous-agent>`,
  ].join('\n');
  await updateSession(chat, { briefing });
  await putNotice(chat, { code: 'took_over', cause: lastWords });
}

import { pathToFileURL } from 'node:url';
import type { ContentBlock } from '@agentclientprotocol/sdk';
import { eq } from 'drizzle-orm';
import { ofKind } from '@/domain/evidence';
import { mentionedPaths } from '@/domain/file-mention';
import { limits } from '@/domain/limits';
import { rebuildContext } from '@/domain/plain-transcript';
import { policyOf } from '@/domain/session-policy';
import { isHousekeeping, SLASH_COMMAND } from '@/domain/slash-command';
import type { Host } from '@/host/host';
import { describeAttachments, recallAttachments } from '../attachments/prompt-blocks';
import type { Db } from '../db/database';
import { tasks } from '../db/schema/tasks';
import { steps } from '../db/schema/workflows';
import { listEvidence } from '../evidence/evidence';
import type { WorkspaceLocation } from '../workspaces/workspaces';
import type { SessionRow } from './chat';
import { readFirstAndRecent, readFirstRequest, readTurnMessage } from './transcript';

const LINKED_FILES = 50;
const RECALLED_ATTACHMENTS = 24;
const RECALLED_BRIEFINGS = 2;
const RECALLED_SECTIONS = 5;
const SIGNAL_INSTRUCTION =
  'The task moves on only if you call the taskproof tool step_complete in this turn. Call it once all the work is done, and not before.';
const SIGNAL_AFTER_PLAN =
  'If your plan is approved and you carry it out in this turn, call the taskproof tool step_complete at the end. Do not call it for the plan alone.';

/** The message that began the session's current turn, and what the agent is sent for it. */
export async function buildPrompt(
  db: Db,
  host: Host,
  session: SessionRow,
  workspace: WorkspaceLocation,
  instructions: string[],
) {
  const message = await readTurnMessage(db, session);
  if (!message) throw new Error('The turn has no message.');
  const { body } = message;
  let { text } = message;
  for (const file of policyOf(session).readable.filter((each) => message.text.includes(each))) {
    const shared = await host.attachments.share(workspace.ref, file);
    text = text.replaceAll(file, () => shared);
  }
  const reader = { workspace: workspace.ref, takesImages: session.controls?.images === true };
  const attached = await describeAttachments(db, host, reader, body.attachments);
  const blocks: ContentBlock[] = [];
  if (session.owesContext) blocks.push({ type: 'text', text: await earlierConversation(db, host, session, workspace) });
  // An agent takes a slash command only at the very start of a prompt.
  const isCommand = SLASH_COMMAND.test(text);
  if (isCommand) {
    // What the agent must not work without then goes along as the command's arguments.
    const notes = isHousekeeping(text) ? [] : [session.briefing, ...instructions];
    blocks.push({ type: 'text', text: [text, ...notes].filter(Boolean).join('\n\n') });
  } else {
    const progress = await recordedProgress(db, session);
    const signal = await signalInstruction(db, session);
    for (const part of [progress, session.briefing, ...instructions, signal, attached.note, text])
      if (part?.trim()) blocks.push({ type: 'text', text: part });
  }
  if (isCommand && attached.note) blocks.push({ type: 'text', text: attached.note });

  const names = mentionedPaths(text).slice(0, LINKED_FILES);
  const startFolder = { workspace: workspace.ref, path: workspace.startFolder };
  const paths = names.length > 0 ? await host.files.resolve(startFolder, names, workspace.folder) : [];
  for (const [index, name] of names.entries()) {
    const path = paths[index];
    if (path) blocks.push({ type: 'resource_link', name, uri: pathToFileURL(path).href });
  }
  return { text, blocks: [...blocks, ...attached.blocks] };
}

async function earlierConversation(db: Db, host: Host, session: SessionRow, workspace: WorkspaceLocation) {
  const { first, later } = await readFirstAndRecent(db, session, session.turnPosition);
  const messages = first ? [first, ...later] : later;
  const attachments = messages.flatMap(({ body }) => (body.kind === 'user' ? body.attachments : []));
  const recalled = await recallAttachments(db, host, workspace.ref, attachments.slice(-RECALLED_ATTACHMENTS));
  const told = messages.flatMap(({ body }) => (body.kind === 'user' && body.briefing ? body.briefing : []));
  const briefings = [...new Set(told)].filter((briefing) => briefing !== session.briefing).slice(-RECALLED_BRIEFINGS);
  return [rebuildContext(messages, limits.rebuiltContextCharacters), ...briefings, recalled]
    .filter(Boolean)
    .join('\n\n');
}

async function signalInstruction(db: Db, { taskId, turnEntry, planFirst }: SessionRow) {
  if (turnEntry === null) return null;
  const [step] = await db
    .select({ requiresSignal: steps.requiresSignal })
    .from(tasks)
    .innerJoin(steps, eq(steps.id, tasks.stepId))
    .where(eq(tasks.id, taskId));
  if (!step?.requiresSignal) return null;
  return planFirst ? SIGNAL_AFTER_PLAN : SIGNAL_INSTRUCTION;
}

/** A conversation that has just begun is told what earlier ones put on record. */
async function recordedProgress(db: Db, session: SessionRow) {
  if (!policyOf(session).recallsProgress) return null;
  const isFirstTurn = (await readFirstRequest(db, session))?.position === session.turnPosition;
  if (!isFirstTurn && !session.owesContext) return null;
  const sections = ofKind(await listEvidence(db, session.taskId), 'section').slice(-RECALLED_SECTIONS);
  const lines = sections.map(
    ({ status, summary, nextStep }) =>
      `- ${status}: ${summary}${nextStep ? ` Next, for ${nextStep.owner}: ${nextStep.text}` : ''}`,
  );
  return lines.length > 0
    ? ['Progress that was recorded on this task earlier, oldest first:', ...lines].join('\n')
    : null;
}

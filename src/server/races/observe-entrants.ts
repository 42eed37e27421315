import { inArray } from 'drizzle-orm';
import type { Evidence } from '@/domain/evidence';
import { limits } from '@/domain/limits';
import type { NoticeCode } from '@/domain/notice';
import { type EntrantFacts, type EntrantPhase, hasEnded, type Loss } from '@/domain/race';
import { latestChange } from '@/domain/receipt';
import { pickSession } from '@/domain/session';
import { shortened } from '@/domain/storable';
import { isActive, type Task } from '@/domain/task';
import type { EndingKind } from '@/domain/turn-ending';
import { isVerifiedVerdict } from '@/domain/verdict';
import { type Db, only } from '../db/database';
import { sessions } from '../db/schema/sessions';
import { tasks } from '../db/schema/tasks';
import { assessTask } from '../evidence/evidence';
import type { SessionRow } from '../sessions/chat';
import { noticeSinceTurnBegan, readLast } from '../sessions/transcript';
import { readTasks } from '../tasks/task-view';
import { knownFork, listCheckouts, wasMade } from '../workspaces/workspace-row';
import { type LockedEntrant, type LockedRace, updateEntrant } from './race-rows';

const REPLY_CHARACTERS = 400;
const LISTED_FINDINGS = 5;

const lossOfEnding: Partial<Record<EndingKind, Loss>> = {
  stopped: 'stopped',
  failed: 'failed',
  out_of_quota: 'out_of_quota',
  lost: 'crashed',
};
const RESTART_NOTICES: (NoticeCode | null)[] = ['interrupted', 'work_interrupted'];

interface ObservedEntrant extends LockedEntrant {
  view: Task;
  chats: SessionRow[];
}

export const turnsOf = (chats: SessionRow[]) => chats.reduce((sum, { turns }) => sum + turns, 0);

export function changeSizeOf(evidence: Evidence[]) {
  const change = latestChange(evidence);
  return change && { files: change.files, added: change.added, removed: change.removed };
}

function leadOf({ view, chats }: ObservedEntrant) {
  const leadId = pickSession(view.sessions)?.id;
  return chats.find(({ id }) => id === leadId);
}

/** Null for an entrant at rest. */
function activityOf({ view, chats }: ObservedEntrant): EntrantPhase | null {
  const running = view.sessions.filter(({ state }) => state === 'running');
  if (running.length > 0) return running.some(({ asking }) => asking) ? 'asking' : 'working';
  if (chats.some(({ state }) => state === 'starting')) return 'queued';
  return view.proof.checking === 'tree' ? 'checking' : null;
}

async function lossOf(db: Db, seen: ObservedEntrant): Promise<Loss | null> {
  const { row, view, chats } = seen;
  if (row.stopped?.turns === turnsOf(chats)) return row.stopped.loss;
  if (view.archived || !isActive(view.state)) return 'stopped';
  const lead = leadOf(seen);
  if (!lead) return null;
  if (lead.turns === 0) return view.execution === 'cancelled' ? 'stopped' : 'could_not_start';
  const loss = (lead.turnEnding && lossOfEnding[lead.turnEnding]) ?? (view.failure && 'failed');
  if (!loss || lead.state !== 'waiting_for_input') return loss;
  return RESTART_NOTICES.includes(await noticeSinceTurnBegan(db, lead)) ? 'interrupted' : loss;
}

function costOf({ usage }: Task) {
  const knownCost = usage.cost?.currency === 'USD' ? usage.cost.amount : 0;
  const isWhole = usage.cost?.currency === 'USD' && usage.unpricedTokens + usage.sessionsWithoutFigures === 0;
  return { knownCost, cost: isWhole ? knownCost : null };
}

/** Reads the facts that the task's view lacks. They change only with the task's revision. */
async function readResult(db: Db, seen: ObservedEntrant) {
  const { task, view } = seen;
  const { evidence, findings, checks } = await assessTask(db, task);
  const lead = leadOf(seen);
  const reply = lead && (await readLast(db, lead.id, { kind: 'agent' }));
  const bases = (await listCheckouts(db, task.workspaceId)).filter(wasMade).map(knownFork);
  return {
    work: task.tree === null ? null : { tree: task.tree, bases },
    findings: findings.slice(0, LISTED_FINDINGS).map(({ cause, subject, detail }) => ({ cause, subject, detail })),
    change: changeSizeOf(evidence),
    isShownByTests:
      view.proof.provingTests + view.proof.fixedTests > 0 ||
      checks.some(
        ({ trend, withoutChange }) => trend === 'red_to_green' || (withoutChange && withoutChange.status !== 'passed'),
      ),
    reply: shortened(reply?.text ?? '', REPLY_CHARACTERS),
  };
}

async function observe(race: LockedRace, seen: ObservedEntrant) {
  const { db, now } = race.tx;
  const { row, view, chats } = seen;
  const activity = activityOf(seen);
  const isDue = activity === null && (view.revision !== row.seenRevision || !hasEnded(row.facts));
  const { work, findings, change, isShownByTests, reply } =
    isDue && chats.length > 0 ? await readResult(db, seen) : { ...row.facts, work: row.work };
  const loss = activity ? null : await lossOf(db, seen);
  const hasWork = Boolean(change?.files) && work !== null;
  const passes = hasWork && isVerifiedVerdict(view.verdict);

  function phaseAtRest(): EntrantPhase {
    if (loss) return 'out';
    if (chats.length === 0) return 'waiting';
    // A verified entrant has finished even if it ends with a question, which is mostly an offer of more work.
    return view.sessions.some(({ asking }) => asking) && !passes ? 'asking' : 'finished';
  }
  const phase = activity ?? phaseAtRest();
  const isFinished = phase === 'finished';
  const hasBegun = turnsOf(chats) > 0 || (chats.length > 0 && hasEnded({ phase }));
  // Checks that a person runs again are no part of the entrant's time.
  const earlierEnd = hasEnded({ phase }) || phase === 'checking' ? row.facts.endedAt : null;
  const facts: EntrantFacts = {
    phase,
    loss,
    problem: hasEnded({ phase }) ? (view.failure?.summary ?? view.blocker) : null,
    outcome: view.outcome,
    verdict: view.verdict,
    isVerified: isFinished && passes,
    isShownByTests,
    judges: isFinished && hasWork && view.proof.passed > 0 && view.proof.findings + view.proof.failed === 0,
    findings: activity ? [] : findings,
    change,
    ...costOf(view),
    reply,
    beganAt: row.facts.beganAt ?? (hasBegun ? now.toISOString() : null),
    endedAt: hasEnded({ phase }) ? (earlierEnd ?? now.toISOString()) : earlierEnd,
  };
  const isSilent = phase === 'working' && chats.some(({ silent }) => silent);
  await updateEntrant(race, seen, {
    facts,
    work,
    seenRevision: isDue ? view.revision : row.seenRevision,
    silentSince: isSilent ? (row.silentSince ?? now) : null,
  });
}

/** Brings each entrant's facts up to date with its task. Returns whether any of them is at work. */
export async function observeEntrants(race: LockedRace) {
  const { db } = race.tx;
  const ids = race.entrants.map(({ task }) => task.id);
  const views = await readTasks(db, inArray(tasks.id, ids), { offset: 0, limit: limits.entrants });
  const chats = await db.select().from(sessions).where(inArray(sessions.taskId, ids));
  const all = race.entrants.map((entrant) => ({
    ...entrant,
    view: only(views.filter(({ id }) => id === entrant.task.id)),
    chats: chats.filter(({ taskId }) => taskId === entrant.task.id),
  }));
  for (const seen of all) await observe(race, seen);
  return all.some((seen) => activityOf(seen) !== null);
}

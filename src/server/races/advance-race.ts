import { limits } from '@/domain/limits';
import { hasEnded } from '@/domain/race';
import { doubtAboutLeader } from '@/domain/race-doubt';
import { nextMove } from '@/domain/race-progress';
import type { RaceStatus } from '@/domain/race-summary';
import { isActive, isWaiting } from '@/domain/task';
import { completesTask, startsAgent } from '@/domain/workflow';
import { updateTask } from '../tasks/task-row';
import { byRule, transition } from '../tasks/transition';
import { findStep, lockWorkflow } from '../workflows/workflows';
import { inheritWork } from '../workspaces/plan';
import { findWorkspace } from '../workspaces/workspace-row';
import { onlyPlans } from './create-race';
import { alignExaminations, type ExaminationRow } from './due-examinations';
import { markOut, resumeEntrant, startEntrant } from './entrant-moves';
import { keepEntrant } from './keep-entrant';
import { observeEntrants } from './observe-entrants';
import { enforceLimits, nextDeadline, stopUnfinished } from './race-limits';
import { entrantOf, type LockedRace, updateRace, updateSummary } from './race-rows';
import { rankEntrants } from './race-view';

/** What is left for after the commit. */
export interface RaceWork {
  pairs: ExaminationRow[];
  deadline: number;
}

export const noWork: RaceWork = { pairs: [], deadline: Infinity };

/** Each entrant takes the task's step, description and earlier work as they are at this moment. */
async function startIfDue(race: LockedRace) {
  const { tx, task } = race;
  const workflow = await lockWorkflow(tx, task);
  const step = findStep(workflow, task.stepId);
  const hasBegun = !isWaiting(task) && (task.state !== 'todo' || startsAgent(step));
  if (!hasBegun || completesTask(workflow, step) || onlyPlans(workflow, step)) return false;

  await updateRace(race, { startedAt: tx.now });
  await updateSummary(race, { status: 'running' });
  const { startsFromIds } = (await findWorkspace(tx.db, { projectId: task.projectId, taskId: task.id })).workspace;
  for (const entrant of race.entrants.filter((each) => !each.task.archived)) {
    await updateTask(tx, entrant.task, { prompt: task.prompt, fixAttempts: task.fixAttempts });
    if (startsFromIds.length > 0) await inheritWork(tx, entrant.task.workspaceId, startsFromIds);
    if (entrant.task.stepId !== step.id)
      await transition(tx, workflow, entrant.task, { type: 'admit', step }, { ...byRule, idle: true });
  }
  return true;
}

function summarise(race: LockedRace, status: RaceStatus, isBusy: boolean) {
  const facts = race.entrants.map(({ row }) => row.facts);
  return updateSummary(race, {
    status,
    ended: facts.filter(hasEnded).length,
    verified: facts.filter(({ isVerified }) => isVerified).length,
    isBusy,
    isAsking: status === 'running' && facts.some(({ phase }) => phase === 'asking'),
  });
}

/** Archived entrants would all read as stopped, so a race is halted before they are archived, and then left alone. */
async function halt(race: LockedRace) {
  if (race.row.startedAt && race.entrants.some(({ task }) => !task.archived)) {
    await observeEntrants(race);
    await stopUnfinished(race, 'stopped');
    await observeEntrants(race);
    const cutOff = race.entrants.filter(({ row }) => race.task.archived && !hasEnded(row.facts));
    for (const entrant of cutOff) await markOut(race, entrant, 'stopped');
  }
  await summarise(race, 'stopped', false);
  return noWork;
}

/** Advances a race without a winner as far as it can. It decides from the stored rows alone, so it can be repeated. */
export async function advanceRace(race: LockedRace): Promise<RaceWork> {
  const { task, row } = race;
  if (task.archived || !isActive(task.state)) return halt(race);
  if (!row.startedAt && !(await startIfDue(race))) {
    await summarise(race, 'waiting', false);
    return noWork;
  }

  let isAnyAtWork = await observeEntrants(race);
  if (await enforceLimits(race)) isAnyAtWork = await observeEntrants(race);
  const examinations = await alignExaminations(race);
  const isExamining = examinations.some(({ counts }) => counts === null);
  const rows = race.entrants.map((entrant) => entrant.row);
  const entrants = rankEntrants(rows, examinations, null).map((entrant) => ({
    ...entrant,
    mayResume: entrantOf(race, entrant.id).row.resumes < limits.entrantResumes,
  }));
  const move = nextMove({
    pick: row.pick,
    entrants,
    isExamining,
    isExhausted: row.exhausted !== null,
    hasDoubt: doubtAboutLeader(entrants, examinations) !== null,
  });

  switch (move.type) {
    case 'keep':
      await keepEntrant(race, entrantOf(race, move.entrantId), null);
      return noWork;
    case 'rest':
      await summarise(race, move.status, isAnyAtWork || isExamining);
      break;
    default:
      for (const id of move.entrantIds)
        await (move.type === 'start' ? startEntrant : resumeEntrant)(race, entrantOf(race, id));
      await summarise(race, 'running', true);
  }
  return { pairs: examinations, deadline: nextDeadline(race) };
}

import { type Entrant, type PickRule, type Race, raceStatusText, rankingText } from '@/domain/race';
import { byRank, describeEntrant, describeRace } from '@/domain/race-sentence';
import { awaitsPick, type RaceStatus, type RaceSummary } from '@/domain/race-summary';
import { shortened } from '@/domain/storable';
import type { Task } from '@/domain/task';
import { columns, oneLine } from './output';

const LISTED_FAILURES = 10;
const LINE_CHARACTERS = 240;

const pickText: Record<PickRule, string> = {
  person: 'by a person',
  best: 'the leader, after the cross-examination',
  first: 'the first that is verified',
  ladder: 'the first that is verified, one entrant at a time',
};

const shortStatusText: Record<RaceStatus, string> = {
  waiting: 'not started',
  running: 'running',
  examining: 'cross-examining',
  ready: 'keep one',
  tie: 'a tie, keep one',
  none_verified: 'none verified',
  stopped: 'stopped',
  decided: 'decided',
};

const labelOf = ({ entrants }: Race, id: string) => entrants.find((entrant) => entrant.id === id)?.label ?? id;

function failedRivalTests(race: Race, { id, rivalTests }: Entrant) {
  const failures = race.examinations
    .filter(({ codeId }) => codeId === id)
    .flatMap(({ authorId, tests }) => tests.map((test) => ({ ...test, author: labelOf(race, authorId) })))
    .filter(({ result }) => result === 'failed')
    .slice(0, LISTED_FAILURES)
    .map(({ name, author, message }) => `fails “${name}” by ${author}${message ? `: ${message}` : ''}`);
  const more = rivalTests.failed - failures.length;
  return more > 0 ? [...failures, `fails ${more} more`] : failures;
}

function entrantLines(race: Race, entrant: Entrant) {
  const { id, problem, findings, rivalTests } = entrant;
  const unrun = new Set(race.examinations.flatMap((each) => (each.authorId === id && each.problem) || []));
  const details = [
    ...(id === race.winner ? [`kept: its work and its chat are in ${race.taskId}`] : []),
    ...(problem ? [problem] : []),
    ...findings.map(({ cause, subject }) => `finding: ${cause.replaceAll('_', ' ')} (${subject})`),
    ...failedRivalTests(race, entrant),
    ...(rivalTests.unloaded > 0 ? [`${rivalTests.unloaded} of its rivals’ tests could not load on its code`] : []),
    ...[...unrun].map((why) => `not all of its tests ran on its rivals’ code: ${why}`),
  ];
  // An agent wrote some of this. On a line of its own, its text could pass for another entrant's.
  return [
    `${id}  ${oneLine(describeEntrant(entrant))}`,
    ...details.map((detail) => `    ${shortened(oneLine(detail).trim(), LINE_CHARACTERS)}`),
  ];
}

function budgetRows({ budget: { costUsd, wallClockSeconds } }: Race) {
  const limits = [costUsd && `${costUsd} USD`, wallClockSeconds && `${wallClockSeconds} seconds`].filter(Boolean);
  return limits.length > 0 ? [['budget', limits.join(', ')]] : [];
}

export function describeComparison(race: Race) {
  const facts = columns([
    ['status', `${race.status}: ${describeRace(race)}`],
    ['pick', pickText[race.pick]],
    ...budgetRows(race),
    ['ranking', rankingText],
  ]);
  const entrants = byRank(race.entrants).flatMap((entrant) => entrantLines(race, entrant));
  const next = awaitsPick({ race }) && `Keep one with "taskproof race pick ${race.taskId} ENTRANT".`;
  return [facts, entrants.join('\n'), next].filter(Boolean).join('\n\n');
}

/** For a list of tasks. */
export const describeRaceBriefly = ({ status, entrants }: RaceSummary) =>
  `${entrants} entrants, ${shortStatusText[status]}`;

/** What `task show` says of a race's task, or of an entrant. */
export function raceRows({ id, race, entrantOfId, isKept }: Task & { isKept?: boolean }) {
  if (entrantOfId)
    return [['entrant of', `${entrantOfId}${isKept ? ', which kept it and has its work and chat' : ''}`]];
  if (!race) return [];
  const { status, winner, entrants, ended, verified, isAsking } = race;
  const counts = `${ended} of ${entrants} ended, ${verified} verified${isAsking ? '; one waits for an answer' : ''}`;
  return [
    ['race', winner ? `${raceStatusText[status]} ${winner} was kept.` : raceStatusText[status]],
    ['entrants', `${counts}; see "taskproof race show ${id}"`],
  ];
}

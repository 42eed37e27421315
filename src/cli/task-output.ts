import type { WaitingWork } from '@/domain/capacity';
import { awaitsWinner } from '@/domain/race-summary';
import { holdText, isWaiting, type Task } from '@/domain/task';
import { describeUsage } from '@/domain/usage';
import { describeVerdict } from '@/domain/verdict-sentence';
import { type Delivery, describeNote, type WorkspaceNote } from '@/domain/workspace';
import { describeLimitWait } from './chat-output';
import { deliveryRows } from './delivery-output';
import { columns } from './output';
import { describeRaceBriefly, raceRows } from './race-output';
import { describePlacement } from './runners-output';

export const listNotedPaths = ({ paths, more }: Pick<WorkspaceNote, 'paths' | 'more'>) =>
  [...paths, ...(more > 0 ? [`and ${more} more`] : [])].join(', ');

export const describeNotes = (notes: WorkspaceNote[]) =>
  notes.map((note) => `${describeNote(note)} (${listNotedPaths(note)})`);

const slotNames = { agent: 'an agent slot', setup: 'a set-up slot', check: 'a check slot', baseline: 'a check slot' };

export const describeWait = ({ purpose, position }: WaitingWork) => `${slotNames[purpose]}, number ${position} in line`;

const blockerRows = ({ blocker }: Task) => (blocker ? [['blocker', blocker]] : []);

const workRows = (task: Task) => [
  ['verdict', describeVerdict(task)],
  ['execution', task.execution ?? 'not started'],
  ['outcome', task.outcome],
  ['control', task.control],
  ...(task.proof.checks > 0 ? [['checks', `${task.proof.passed} of ${task.proof.checks} passed`]] : []),
  ...task.delivery.flatMap(deliveryRows),
  ...blockerRows(task),
  ...(task.usage.basis === 'unknown' ? [] : [['usage', describeUsage(task.usage)]]),
  ['workspace', [task.workspace.status, ...task.workspace.paths].join(' ')],
  ...(task.workspace.placement ? [['runs on', describePlacement(task.workspace.placement)]] : []),
  ...(task.workspace.keptBecause ? [['folder kept', task.workspace.keptBecause]] : []),
  ...task.workspace.detached.map((repository) => ['detached HEAD', repository]),
  ...describeNotes(task.workspace.notes).map((note) => ['note', note]),
  ...task.sessions.map(({ id, state, agentId, asking }) => [
    'session',
    `${id} ${agentId} ${asking ? 'waits for an answer' : state}`,
  ]),
];

export const describeTask = (task: Task & { slotQueue?: WaitingWork[]; isKept?: boolean }) =>
  columns([
    [task.id, task.title],
    ['state', `${task.observed ? 'observed' : `${task.state}, in ${task.step}`}${task.archived ? ', archived' : ''}`],
    ...(isWaiting(task) ? [['waits for', task.awaitsSlot ? 'a free slot in its step' : 'its dependencies']] : []),
    ...(task.slotQueue ?? []).map((work) => ['waits for', describeWait(work)]),
    ...task.sessions.flatMap(({ limitWait }) => (limitWait ? [['usage limit', describeLimitWait(limitWait)]] : [])),
    ...(task.pendingMove ? [['pending move', holdText[task.pendingMove.reason]]] : []),
    ...raceRows(task),
    // A race's work is in its entrants until one is kept, and from then on that entrant has none.
    ...(awaitsWinner(task) || task.isKept ? blockerRows(task) : workRows(task)),
  ]);

export function describeTasks({ items }: { items: Task[] }) {
  const hasRaces = items.some(({ race }) => race);
  return columns([
    ['ID', 'STATE', 'STEP', 'TITLE', hasRaces ? 'RACE' : ''],
    ...items.map(({ id, state, step, title, observed, race }) => [
      id,
      ...(observed ? ['observed', ''] : [state, step]),
      title,
      race ? describeRaceBriefly(race) : '',
    ]),
  ]);
}

export const describeDeliveries = (deliveries: Delivery[]) =>
  columns(deliveries.map(({ repository, outcome, detail }) => [repository, outcome.replaceAll('_', ' '), detail]));

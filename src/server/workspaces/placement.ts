// Decides on which machine a workspace is made. It then stays there until its runner is gone and a person recreates it.
import { basename, join } from 'node:path';
import { and, asc, count, eq, isNotNull, or } from 'drizzle-orm';
import { CONTAINER_DATA_FOLDER, type Placement, type RunsOn } from '@/domain/runner';
import { RunnerUnavailable } from '@/domain/runner-failure';
import type { Host } from '@/host/host';
import type { Db } from '../db/database';
import { runners } from '../db/schema/runners';
import { sessions } from '../db/schema/sessions';
import { tasks } from '../db/schema/tasks';
import { placementId, workspaces } from '../db/schema/workspaces';
import type { EventLog, Tx } from '../live/event-log';
import { notesOf } from './notes';
import { isDueForSandbox } from './sandbox-choice';
import {
  type Checkout,
  isMade,
  listCheckouts,
  lockWorkspace,
  updateCheckout,
  updateWorkspace,
  type WorkspaceRow,
} from './workspace-row';

export interface PlacementDeps {
  host: Host;
  /** The server's folder of workspaces. */
  root: string;
}

/** A container is a boundary that an owner set, so nothing that a task asks for overrules it. */
export function wantedPlace({ runnerLabel }: Pick<WorkspaceRow, 'runnerLabel'>, all: { runsOn: RunsOn }[]): RunsOn {
  const first = (kind: RunsOn['kind']) => all.find(({ runsOn }) => runsOn.kind === kind)?.runsOn;
  const asked = runnerLabel === null ? undefined : ({ kind: 'runner', label: runnerLabel } as const);
  return first('container') ?? asked ?? first('runner') ?? { kind: 'server' };
}

/** Nothing of it lies on any machine yet. A workspace in a person's folder, or without repositories, stays here. */
export const isUnmade = ({ folder }: WorkspaceRow, checkouts: Checkout[]) =>
  folder === null && checkouts.length > 0 && checkouts.every(({ gitDir }) => gitDir === null);

export const willBeMadeElsewhere = (workspace: WorkspaceRow, checkouts: Checkout[]) =>
  isUnmade(workspace, checkouts) && wantedPlace(workspace, checkouts).kind !== 'server';

async function countAgentsByRunner(db: Db, projectId: string) {
  const hasAgent = or(eq(sessions.hasRuntime, true), eq(sessions.state, 'starting'));
  const rows = await db
    .select({ id: placementId, agents: count() })
    .from(sessions)
    .innerJoin(tasks, eq(tasks.id, sessions.taskId))
    .innerJoin(workspaces, eq(workspaces.id, tasks.workspaceId))
    .where(and(eq(sessions.projectId, projectId), hasAgent, isNotNull(workspaces.placement)))
    .groupBy(placementId);
  return new Map(rows.map(({ id, agents }) => [id, agents]));
}

/** The one with the smallest share of its slots in use. The one that the workspace was given already keeps it. */
async function pickRunner(tx: Tx, host: Host, workspace: WorkspaceRow, label: string, needsSandbox: boolean) {
  const { projectId } = workspace;
  // Locked, so that tasks that start together see each other's choices.
  const rows = await tx.db
    .select()
    .from(runners)
    .where(eq(runners.projectId, projectId))
    .orderBy(asc(runners.id))
    .for('no key update');
  const present = rows.flatMap(({ machine, ...row }) => {
    const { status } = host.runners.stateOf(row.id);
    const fits = machine && status !== 'away' && !row.isDraining && (label === '' || row.labels.includes(label));
    return fits ? [{ ...row, machine, isConnected: status === 'connected' }] : [];
  });
  const usable = present.filter(({ machine }) => !needsSandbox || !machine.sandboxProblem);

  const agents = await countAgentsByRunner(tx.db, projectId);
  const loadOf = ({ id, machine }: (typeof usable)[number]) => (agents.get(id) ?? 0) / machine.slots.agents;
  const [best] = usable.sort((a, b) => Number(b.isConnected) - Number(a.isConnected) || loadOf(a) - loadOf(b));
  const chosen = usable.find(({ id }) => id === workspace.placement?.id) ?? best;
  if (chosen) return { kind: 'runner', id: chosen.id, name: chosen.name, folder: chosen.machine.folder } as const;

  if (present.length > 0)
    throw new RunnerUnavailable('no_runner', 'It needs the sandbox, which none of them can start.');
  const labelled = label === '' ? '' : ` with the label "${label}"`;
  throw new RunnerUnavailable('no_runner', `It needs one${labelled} that is not being drained.`);
}

async function choose(tx: Tx, host: Host, workspace: WorkspaceRow, checkouts: Checkout[]): Promise<Placement | null> {
  const wanted = wantedPlace(workspace, checkouts);
  if (wanted.kind === 'server') return null;
  if (wanted.kind === 'container') return { ...wanted, id: workspace.id, folder: CONTAINER_DATA_FOLDER };
  const asNew = checkouts.map((checkout) => ({ ...checkout, stowed: true }));
  const needsSandbox = workspace.sandboxed || (await isDueForSandbox(tx.db, workspace, asNew));
  return pickRunner(tx, host, workspace, wanted.label, needsSandbox);
}

/**
 * Call it with the workspace locked, and store the placement that it returns. It moves the checkouts' paths, and marks
 * those that were made elsewhere to be made again. Fails with a `RunnerUnavailable` if no runner can take them.
 */
export async function place(
  tx: Tx,
  { host, root }: PlacementDeps,
  workspace: WorkspaceRow,
  checkouts: Checkout[],
  recreates: boolean,
): Promise<Placement | null> {
  const { placement: earlier } = workspace;
  const isAbandoned = recreates && earlier !== null && host.runners.whyUnusable(earlier) !== null;
  if (!isAbandoned && !isUnmade(workspace, checkouts)) {
    // A container is started anew from time to time, and then takes its repository's present image and limits.
    const wanted = wantedPlace(workspace, checkouts);
    return earlier?.kind === 'container' && wanted.kind === 'container' ? { ...earlier, ...wanted } : earlier;
  }

  const placement = await choose(tx, host, workspace, checkouts);
  const folder = join(placement ? join(placement.folder, 'workspaces') : root, workspace.id);
  for (const checkout of checkouts) {
    const path = join(folder, basename(checkout.path));
    const left = isMade(checkout) && {
      stowed: true,
      notes: [
        ...checkout.notes.filter(({ kind }) => kind !== 'moved_aside'),
        ...notesOf('left_behind', checkout, [
          `${earlier?.kind === 'runner' ? `${earlier.name}:` : ''}${checkout.path}`,
        ]),
      ],
    };
    if (left || path !== checkout.path) await updateCheckout(tx.db, checkout, { path, ...left });
  }
  return placement;
}

/** An agent waits for a slot of the machine on which it will run, so that is chosen before its workspace is opened. */
export async function placeEarly(deps: PlacementDeps & { log: EventLog }, workspaceId: string) {
  const isDue = (workspace: WorkspaceRow | undefined, checkouts: Checkout[]): workspace is WorkspaceRow =>
    workspace?.status === 'none' && willBeMadeElsewhere(workspace, checkouts);
  const [seen] = await deps.log.db.select().from(workspaces).where(eq(workspaces.id, workspaceId));
  if (seen?.status !== 'none' || !isDue(seen, await listCheckouts(deps.log.db, workspaceId))) return false;

  await deps.log.commit(async (tx) => {
    const workspace = await lockWorkspace(tx, workspaceId);
    const checkouts = await listCheckouts(tx.db, workspaceId);
    if (!isDue(workspace, checkouts)) return;
    const placement = await place(tx, deps, workspace, checkouts, false).catch(orRefusal);
    // Opening the workspace meets the refusal again, and shows it.
    if (!(placement instanceof RunnerUnavailable)) await updateWorkspace(tx, workspace, { placement });
  });
  return true;
}

export function orRefusal(error: unknown) {
  if (error instanceof RunnerUnavailable) return error;
  throw error;
}

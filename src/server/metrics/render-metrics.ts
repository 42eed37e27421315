import { eq } from 'drizzle-orm';
import { Gauge, Registry } from 'prom-client';
import type { Person } from '@/domain/access';
import type { CapacityStatus, SlotPurpose } from '@/domain/capacity';
import type { RunnerOverview, RunnerStatus } from '@/domain/runner';
import type { SessionState } from '@/domain/session';
import { taskStates } from '@/domain/task';
import { taskStatuses } from '@/domain/task-status';
import { verdictText } from '@/domain/verdict';
import type { CapacityQueries } from '../capacity/capacity-queries';
import type { Db } from '../db/database';
import { projects } from '../db/schema/team';
import type { RunnerQueries } from '../runners/runner-queries';
import { addProcessMetrics } from './process-metrics';
import { countSessions, countTasks } from './project-counts';

export interface MetricSources {
  db: Db;
  capacityQueries: CapacityQueries;
  runners: RunnerQueries;
}

const SESSION_STATES: SessionState[] = [
  'created',
  'starting',
  'running',
  'waiting_for_input',
  'completed',
  'failed',
  'cancelled',
];
const PURPOSES: SlotPurpose[] = ['agent', 'setup', 'check', 'baseline'];
const RUNNER_STATUSES: RunnerStatus[] = ['new', 'connected', 'reconnecting', 'away'];
const CARD_STATUSES = taskStatuses.filter((status) => status !== 'archived' && status !== 'observed');

/** A gauge of a project's rows, by one of their fields. */
interface Tally<Label extends string> {
  name: string;
  help: string;
  label: Label;
  /** Each is there at zero too, so that a series does not come and go. */
  values: readonly string[];
  /** One without a count stands for itself. */
  rows: (Record<NoInfer<Label>, string | null> & { count?: number })[];
}

function addSlotMetrics(registry: Registry, { agents, jobs }: CapacityStatus) {
  const metrics = [
    ['slots', 'taskproof_slots', 'The server’s slots.'],
    ['busy', 'taskproof_slots_busy', 'The server’s slots that are taken, by any project.'],
    ['waiting', 'taskproof_slots_waiting', 'Work of any project that waits for one of the server’s slots.'],
  ] as const;
  for (const [field, name, help] of metrics) {
    const gauge = new Gauge({ name, help, labelNames: ['kind'], registers: [registry] });
    gauge.set({ kind: 'agent' }, agents[field]);
    gauge.set({ kind: 'job' }, jobs[field]);
  }
}

function addContainerMetric(registry: Registry, { containers }: RunnerOverview) {
  if (!containers) return;
  const gauge = new Gauge({
    name: 'taskproof_containers',
    help: 'Containers of any project that are starting or running.',
    labelNames: ['engine'],
    registers: [registry],
  });
  gauge.set({ engine: containers.engine }, containers.running);
}

/** Each scrape has a registry of its own, so that nothing of one project can show in another's. */
export async function renderMetrics({ db, capacityQueries, runners }: MetricSources, owner: Person) {
  const { projectId } = owner;
  const [found] = await db.select({ name: projects.name }).from(projects).where(eq(projects.id, projectId));
  const project = found?.name ?? projectId;
  const tasks = await countTasks(db, projectId);
  const sessions = await countSessions(db, projectId);
  const capacity = capacityQueries.status(owner);
  const overview = await runners.overview(owner);

  const registry = new Registry();
  function addTally<Label extends string>({ name, help, label, values, rows }: Tally<Label>) {
    const gauge = new Gauge<string>({ name, help, labelNames: ['project', label], registers: [registry] });
    for (const value of values) {
      const total = rows.filter((row) => row[label] === value).reduce((sum, { count = 1 }) => sum + count, 0);
      gauge.set({ project, [label]: value }, total);
    }
  }

  addTally({
    name: 'taskproof_tasks',
    help: 'Tasks on the boards, by state.',
    label: 'state',
    values: taskStates,
    rows: tasks,
  });
  addTally({
    name: 'taskproof_task_statuses',
    help: 'Tasks on the boards, by the status on their card.',
    label: 'status',
    values: CARD_STATUSES,
    rows: tasks,
  });
  addTally({
    name: 'taskproof_task_verdicts',
    help: 'Tasks on the boards, by how well they are proven.',
    label: 'verdict',
    values: Object.keys(verdictText),
    rows: tasks,
  });
  addTally({
    name: 'taskproof_sessions',
    help: 'Sessions of tasks that are not archived, by state.',
    label: 'state',
    values: SESSION_STATES,
    rows: sessions,
  });
  addTally({
    name: 'taskproof_queue',
    help: 'The project’s work that waits for a slot.',
    label: 'purpose',
    values: PURPOSES,
    rows: capacity.queue,
  });
  addTally({
    name: 'taskproof_runners',
    help: 'The project’s runners, by status.',
    label: 'status',
    values: RUNNER_STATUSES,
    rows: overview.runners,
  });
  addSlotMetrics(registry, capacity);
  addContainerMetric(registry, overview);
  addProcessMetrics(registry);
  return { text: await registry.metrics(), contentType: registry.contentType };
}

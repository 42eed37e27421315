import { eq } from 'drizzle-orm';
import type { ChosenSettings } from '@/domain/agent-options';
import { AppError, atField, fieldError } from '@/domain/error';
import { limits } from '@/domain/limits';
import { phrase } from '@/domain/phrase';
import type { EntrantFacts } from '@/domain/race';
import { fire } from '@/domain/step-rules';
import { storableText } from '@/domain/storable';
import { createTaskInput } from '@/domain/task-input';
import { type Step, startIndex, startsAgent, stepIndex, type Workflow } from '@/domain/workflow';
import { findAgent } from '../agents/agents';
import { entrants, races } from '../db/schema/races';
import { tasks } from '../db/schema/tasks';
import type { Tx } from '../live/event-log';
import type { Signals } from '../live/signal';
import { createTask } from '../tasks/create-task';
import type { TaskRow } from '../tasks/task-row';
import { lockWorkflow } from '../workflows/workflows';
import { listCheckouts } from '../workspaces/workspace-row';

const LABEL_CHARACTERS = 80;

const untried: EntrantFacts = {
  phase: 'waiting',
  loss: null,
  problem: null,
  outcome: 'unknown',
  verdict: 'unchecked',
  isVerified: false,
  isShownByTests: false,
  judges: false,
  findings: [],
  change: null,
  cost: null,
  knownCost: 0,
  reply: '',
  beganAt: null,
  endedAt: null,
};

function nameOf(agentName: string, { model, options = {} }: ChosenSettings) {
  const chosen = Object.entries(options).flatMap(([id, value]) => (value === true ? id : value || []));
  return storableText([agentName, model, ...chosen].filter(Boolean).join(' · ').slice(0, LABEL_CHARACTERS));
}

/** Entrants that are alike are numbered. */
const numberAlike = (names: string[]) =>
  names.map((name, index) => {
    const alike = (some: string[]) => some.filter((other) => other === name).length;
    return alike(names) > 1 ? `${name} #${alike(names.slice(0, index + 1))}` : name;
  });

/** A race is held in one step, and a plan changes no file that could be checked. */
export const onlyPlans = (workflow: Workflow, step: Step) =>
  fire(workflow, step, 'on_enter').sessionActions.some(({ type }) => type === 'enable_plan_mode');

function refusePlanningStep(workflow: Workflow, { stepId }: TaskRow) {
  const step = workflow.steps.find(
    (each, index) => index >= stepIndex(workflow, stepId) && (index >= startIndex(workflow) || startsAgent(each)),
  );
  if (!step || !onlyPlans(workflow, step)) return;
  throw fieldError(
    'race',
    phrase`the step “${step.name}” only plans, and a race needs work that can be checked. Start in a later step.`,
  );
}

/** Makes each entrant a task with a workspace of its own, which nothing starts until the race does. */
export async function createRace(tx: Tx, task: TaskRow, { by, plan }: Signals['race_requested'], root: string) {
  const { id: raceId, projectId, opening } = task;
  const checkouts = await listCheckouts(tx.db, task.workspaceId);
  if (task.borrowsWorkspace)
    throw fieldError('race', phrase`each entrant needs its own workspace, so none can borrow.`);
  if (checkouts.length === 0)
    throw fieldError('race', phrase`a race needs a repository, for its entrants to start from.`);
  refusePlanningStep(await lockWorkflow(tx, task), task);

  const entered = [{ agentId: task.agentId, settings: opening?.settings }, ...plan.rivals];
  const names: string[] = [];
  for (const { agentId, settings = {} } of entered) {
    const agent = await findAgent(tx.db, { projectId, id: agentId }).catch((error) => {
      throw error instanceof AppError ? atField('race', error) : error;
    });
    names.push(nameOf(agent.name, settings));
  }
  const labels = numberAlike(names);

  await tx.db.insert(races).values({ taskId: raceId, projectId, pick: plan.pick, budget: plan.budget });
  const sources = checkouts.map(({ repository, baseRef, subfolder }) => ({ root: repository, baseRef, subfolder }));
  const circumstances = {
    root,
    sources,
    idle: true,
    entrantOf: task,
    assigneeId: task.authorId ?? undefined,
    likeWorkspaceId: task.workspaceId,
  };
  for (const [position, { agentId, settings = {} }] of entered.entries()) {
    const label = labels[position] ?? agentId;
    const input = createTaskInput.parse({
      title: storableText(`${task.title.slice(0, limits.titleCharacters - label.length - 3)} · ${label}`),
      prompt: task.prompt,
      agentId,
      // As a subtask does, it may begin with work that has passed no gate, and is judged against what has.
      parentId: task.parentId ?? undefined,
      workflow: task.workflowId,
      step: task.stepId,
    });
    const taskId = await createTask(tx, { ...by, projectId }, input, circumstances);
    const own = { agentId, settings, planFirst: opening?.planFirst ?? false, attachments: opening?.attachments ?? [] };
    await tx.db.update(tasks).set({ opening: own }).where(eq(tasks.id, taskId));
    await tx.db.insert(entrants).values({ taskId, projectId, raceId, position, agentId, label, facts: untried });
  }
}

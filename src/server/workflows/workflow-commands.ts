import { type Actor, requireRole } from '@/domain/access';
import type { StepUpdateInput } from '@/domain/board-tool-input';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import { blankStep, type Step, type Workflow } from '@/domain/workflow';
import type { CreateWorkflowInput, UpdateWorkflowInput, WorkflowCommand } from '@/domain/workflow-input';
import type { EventLog, Tx } from '../live/event-log';
import { commitOnce } from '../live/request-key';
import { addWorkflow, countTasks, lockWorkflowList, removeWorkflow, replaceWorkflow } from './workflow-writes';
import { findStep, findWorkflow, freeName, listWorkflows, lockWorkflow } from './workflows';

const withStoredFields = (given: CreateWorkflowInput['steps'], stored: Step[]) =>
  given.map((step): Step => ({ ...blankStep, name: '', ...stored.find(({ id }) => id === step.id), ...step }));

function refuseSynced({ name, synced }: Workflow) {
  if (synced) {
    throw new AppError(
      'precondition',
      phrase`"${name}" is synced from ${synced.file}. Edit that file, or duplicate it.`,
    );
  }
}

const nameOfCopy = (name: string, others: Workflow[]) =>
  freeName(
    name,
    others.map((other) => other.name),
    (number) => (number === 1 ? ' copy' : ` copy ${number}`),
  );

/** What a person can do to a workflow. */
export class WorkflowCommands {
  constructor(private readonly log: EventLog) {}

  list(actor: Actor) {
    requireRole(actor, 'viewer');
    return listWorkflows(this.log.db, actor.projectId);
  }

  async countTasks(actor: Actor, workflowId: string) {
    requireRole(actor, 'viewer');
    return countTasks(this.log.db, (await findWorkflow(this.log.db, actor.projectId, workflowId)).id);
  }

  create(actor: Actor, input: CreateWorkflowInput) {
    requireRole(actor, 'member');
    const { projectId } = actor;
    const draft = {
      description: '',
      prompt: '',
      profile: null,
      kept: {},
      ...input,
      steps: withStoredFields(input.steps, []),
    };
    return commitOnce(this.log, { projectId, operation: 'workflow.create', input }, (tx) =>
      addWorkflow(tx, projectId, draft),
    );
  }

  update(actor: Actor, input: UpdateWorkflowInput) {
    requireRole(actor, 'member');
    return this.change(actor, 'workflow.update', input, (tx, stored) => {
      refuseSynced(stored);
      if (stored.revision !== input.revision) {
        throw new AppError(
          'conflict',
          phrase`Someone saved "${stored.name}" after you opened it. Load their version first.`,
        );
      }
      const draft = { ...stored, ...input, steps: withStoredFields(input.steps ?? stored.steps, stored.steps) };
      return replaceWorkflow(tx, actor.projectId, stored, draft, { to: input.relocations, person: actor });
    });
  }

  async updateStep(actor: Actor, { workflow, step, changes }: StepUpdateInput) {
    requireRole(actor, 'member');
    const stored = await findWorkflow(this.log.db, actor.projectId, workflow);
    const target = findStep(stored, step);
    const steps = stored.steps.map(({ id }) => (id === target.id ? { ...changes, id } : { id }));
    return this.update(actor, { workflowId: stored.id, revision: stored.revision, steps, relocations: {} });
  }

  duplicate(actor: Actor, input: WorkflowCommand) {
    return this.change(actor, 'workflow.duplicate', input, (tx, stored, all) =>
      addWorkflow(tx, actor.projectId, { ...stored, name: nameOfCopy(stored.name, all) }),
    );
  }

  delete(actor: Actor, input: WorkflowCommand) {
    return this.change(actor, 'workflow.delete', input, async (tx, stored) => {
      refuseSynced(stored);
      await removeWorkflow(tx, actor.projectId, stored);
      return stored;
    });
  }

  private change(
    actor: Actor,
    operation: string,
    input: WorkflowCommand,
    work: (tx: Tx, stored: Workflow, all: Workflow[]) => Promise<Workflow>,
  ) {
    requireRole(actor, 'member');
    const { projectId } = actor;
    return commitOnce(this.log, { projectId, operation, input }, async (tx) => {
      const all = await lockWorkflowList(tx, projectId);
      return work(tx, await lockWorkflow(tx, { projectId, workflowId: input.workflowId }), all);
    });
  }
}

import { noAttention } from '@/domain/attention';
import type { ProjectEvent, ProjectFrame, ProjectSnapshot } from '@/domain/live';
import { sandboxOff } from '@/domain/sandbox';
import type { Task } from '@/domain/task';
import type { Workflow } from '@/domain/workflow';
import type { Workspace } from '@/domain/workspace';

export interface ProjectState extends Omit<ProjectSnapshot, 'tasks'> {
  /** Null until the first snapshot. */
  cursor: number | null;
  /**
   * Counts snapshots. A snapshot drops the tasks that were fetched by query, so those queries have this in their key.
   */
  epoch: number;
  /** Counts `usage.changed` events, for the queries that follow them. */
  usageChanges: number;
  /** Counts the events that may have changed Needs you. */
  inboxChanges: number;
  /** The tasks that this browser knows of. Null marks a deleted one, so that a late reply cannot bring it back. */
  tasks: Record<string, Task | null>;
  /**
   * By workspace id, so that all tasks that share a workspace show the same restoration. Read this, not a task's copy.
   */
  workspaces: Record<string, Workspace>;
}

export const emptyProject: ProjectState = {
  cursor: null,
  epoch: 0,
  usageChanges: 0,
  inboxChanges: 0,
  settings: { acceptsObservedChange: false, decidesInBrowserOnly: false, requiresApproval: false },
  sandbox: { settings: sandboxOff, hostRequests: [] },
  slotQueue: [],
  people: [],
  attention: noAttention,
  openApprovals: 0,
  workflows: [],
  workflowSource: null,
  agents: [],
  repositories: [],
  forges: [],
  tasks: {},
  workspaces: {},
};

export function reduceProject(state: ProjectState, frame: ProjectFrame): ProjectState {
  if (frame.type === 'snapshot') {
    const { tasks, ...rest } = frame.snapshot;
    return mergeTasks({ ...emptyProject, ...rest, cursor: frame.cursor, epoch: state.epoch + 1 }, tasks);
  }
  if (frame.type !== 'event' || state.cursor === null || frame.cursor <= state.cursor) return state;
  return { ...applyEvent(state, frame.event), cursor: frame.cursor };
}

/** Takes in tasks from any source, keeping the newer copy of each. */
export function mergeTasks(state: ProjectState, incoming: Task[]): ProjectState {
  const newer = incoming.filter(({ id, revision }) => {
    const known = state.tasks[id];
    return known === undefined || (known !== null && known.revision < revision);
  });
  const merged = mergeWorkspaces(
    state,
    incoming.map(({ workspace }) => workspace),
  );
  if (newer.length === 0) return merged;
  return { ...merged, tasks: { ...state.tasks, ...Object.fromEntries(newer.map((task) => [task.id, task])) } };
}

function mergeWorkspaces(state: ProjectState, incoming: Workspace[]): ProjectState {
  const newer = incoming.filter(({ id, revision }) => (state.workspaces[id]?.revision ?? -1) < revision);
  if (newer.length === 0) return state;
  return {
    ...state,
    workspaces: { ...state.workspaces, ...Object.fromEntries(newer.map((workspace) => [workspace.id, workspace])) },
  };
}

/** Keeps the newer copy. A step's field that the update leaves out keeps its value. */
export function mergeWorkflow(state: ProjectState, incoming: Workflow): ProjectState {
  const known = state.workflows.find(({ id }) => id === incoming.id);
  if (known && known.revision >= incoming.revision) return state;
  const steps = incoming.steps.map((step) => ({ ...known?.steps.find(({ id }) => id === step.id), ...step }));
  return { ...state, workflows: put(state.workflows, { ...incoming, steps }) };
}

function applyEvent(state: ProjectState, event: ProjectEvent): ProjectState {
  switch (event.type) {
    case 'task.put':
      return mergeTasks(event.changesInbox ? withInboxChange(state) : state, [event.task]);
    case 'settings.put':
      return { ...state, settings: event.settings };
    case 'sandbox.put':
      return { ...state, sandbox: event.sandbox };
    case 'slot_queue.put':
      return { ...state, slotQueue: event.slotQueue };
    case 'people.put':
      return { ...withInboxChange(state), people: event.people };
    case 'attention.put':
      return { ...state, attention: event.attention };
    case 'approvals.put':
      return { ...state, openApprovals: event.open };
    case 'usage.changed':
      return { ...state, usageChanges: state.usageChanges + 1 };
    case 'task.deleted':
      return { ...withInboxChange(state), tasks: { ...state.tasks, [event.taskId]: null } };
    case 'workflow.put':
      return mergeWorkflow(state, event.workflow);
    case 'workflow.deleted':
      return { ...state, workflows: state.workflows.filter(({ id }) => id !== event.workflowId) };
    case 'workflow_source.put':
      return { ...state, workflowSource: event.source };
    case 'workspace.put':
      return mergeWorkspaces(state, [event.workspace]);
    case 'agent.put':
      return { ...state, agents: put(state.agents, event.agent) };
    case 'agent.deleted':
      return { ...state, agents: state.agents.filter(({ id }) => id !== event.agentId) };
    case 'forges.put':
      return { ...state, forges: event.forges };
    case 'repository.deleted':
      return { ...state, repositories: state.repositories.filter(({ id }) => id !== event.repositoryId) };
    case 'repository.put':
      return { ...state, repositories: put(state.repositories, event.repository) };
  }
}

const withInboxChange = (state: ProjectState) => ({ ...state, inboxChanges: state.inboxChanges + 1 });

const put = <Item extends { id: string }>(items: Item[], item: Item) =>
  items.some(({ id }) => id === item.id)
    ? items.map((known) => (known.id === item.id ? item : known))
    : [...items, item];

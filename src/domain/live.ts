import type { Agent } from './agent';
import type { AttentionTotals } from './attention';
import type { WaitingWork } from './capacity';
import type { Forge } from './forge';
import type { Message, QueuedMessage } from './message';
import type { ProjectSettings } from './project-settings';
import type { Repository } from './repository';
import type { SandboxState } from './sandbox';
import type { Session } from './session';
import type { Task } from './task';
import type { Teammate } from './team';
import type { Workflow } from './workflow';
import type { WorkflowSource } from './workflow-sync';
import type { Workspace } from './workspace';

export interface ProjectSnapshot {
  settings: ProjectSettings;
  sandbox: SandboxState;
  slotQueue: WaitingWork[];
  people: Teammate[];
  attention: AttentionTotals;
  openApprovals: number;
  workflows: Workflow[];
  workflowSource: WorkflowSource | null;
  agents: Agent[];
  repositories: Repository[];
  forges: Forge[];
  /** The first page of each step. */
  tasks: Task[];
}

export type ProjectEvent =
  /** `changesInbox`: whoever shows Needs you, or its count, reads it again. */
  | { type: 'task.put'; task: Task; changesInbox?: boolean }
  | { type: 'settings.put'; settings: ProjectSettings }
  | { type: 'sandbox.put'; sandbox: SandboxState }
  | { type: 'slot_queue.put'; slotQueue: WaitingWork[] }
  | { type: 'people.put'; people: Teammate[] }
  | { type: 'attention.put'; attention: AttentionTotals }
  | { type: 'approvals.put'; open: number }
  /** Figures, observed tasks or an import's progress. Whoever shows them reads them again. */
  | { type: 'usage.changed' }
  | { type: 'task.deleted'; taskId: string }
  | { type: 'workflow.put'; workflow: Workflow }
  | { type: 'workflow.deleted'; workflowId: string }
  | { type: 'workflow_source.put'; source: WorkflowSource | null }
  | { type: 'workspace.put'; workspace: Workspace }
  | { type: 'agent.put'; agent: Agent }
  | { type: 'agent.deleted'; agentId: string }
  | { type: 'forges.put'; forges: Forge[] }
  | { type: 'repository.put'; repository: Repository }
  | { type: 'repository.deleted'; repositoryId: string };

export interface ChatSnapshot {
  session: Session;
  queue: QueuedMessage[];
  /** The last page. */
  messages: Message[];
  /** Open permission requests and questions, however far back they stand. */
  requests: Message[];
}

/** Agent text, addressed by message and by UTF-16 offset within it. */
export interface TextSpan {
  messageId: string;
  offset: number;
  text: string;
}

export type ChatEvent =
  | { type: 'session.put'; session: Session }
  | { type: 'queue.put'; queue: QueuedMessage[] }
  | { type: 'message.put'; message: Message }
  | { type: 'message.extended'; span: TextSpan };

/** What a subscriber receives. Only snapshots and events move its cursor. */
export type Frame<Snapshot, Event> =
  | { type: 'snapshot'; cursor: number; snapshot: Snapshot }
  | { type: 'event'; cursor: number; event: Event }
  /** Text that is not stored yet. */
  | { type: 'text'; span: TextSpan }
  /** All the text that is not stored yet, replacing what the subscriber holds. */
  | { type: 'tails'; spans: TextSpan[] };

export type ProjectFrame = Frame<ProjectSnapshot, ProjectEvent>;
export type ChatFrame = Frame<ChatSnapshot, ChatEvent>;

/** `text` with whatever the span adds to its end. A repeat, or a span past a gap, adds nothing. */
export const extendText = (text: string, span: Pick<TextSpan, 'offset' | 'text'>) =>
  span.offset > text.length ? text : text + span.text.slice(text.length - span.offset);

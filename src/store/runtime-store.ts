import { create } from 'zustand';
import type { Visit } from '@/domain/presence';
import type { Task } from '@/domain/task';
import type { Workflow } from '@/domain/workflow';
import type { ChatState } from './chat-state';
import { emptyProject, mergeTasks, mergeWorkflow, type ProjectState } from './project-state';

export interface RuntimeState {
  connected: boolean;
  project: ProjectState;
  visits: Visit[];
  /** By session: the chats on screen, and the last few that were left. */
  chats: Record<string, ChatState | undefined>;
}

/** The session-runtime store: everything that is live. Only pure reducers change it. */
export const useRuntime = create<RuntimeState>(() => ({
  connected: false,
  project: emptyProject,
  visits: [],
  chats: {},
}));

export const rememberTasks = (tasks: Task[]) =>
  useRuntime.setState(({ project }) => ({ project: mergeTasks(project, tasks) }));

export const rememberWorkflow = (workflow: Workflow) =>
  useRuntime.setState(({ project }) => ({ project: mergeWorkflow(project, workflow) }));

export const useWorkspaceOf = ({ workspace }: Task) =>
  useRuntime(({ project }) => project.workspaces[workspace.id] ?? workspace);

export function updateChat(
  state: RuntimeState,
  sessionId: string,
  update: (chat: ChatState | undefined) => ChatState | undefined,
) {
  return { ...state, chats: { ...state.chats, [sessionId]: update(state.chats[sessionId]) } };
}

import type { ProjectState } from '@/store/project-state';
import { useRuntime } from '@/store/runtime-store';

export const countAskedHosts = ({ sandbox }: ProjectState) =>
  sandbox.hostRequests.filter(({ status }) => status === 'asking').length;

/** The chats, runs and hosts that wait for an answer, the open approvals, and the tasks in the attention queue. */
export const useWaitingCount = () =>
  useRuntime(
    ({ project }) =>
      project.attention.total +
      project.openApprovals +
      countAskedHosts(project) +
      Object.values(project.tasks).filter((task) => task?.schedule?.lastRun?.status === 'waiting_input').length +
      Object.values(project.tasks).flatMap((task) => task?.sessions.filter(({ asking }) => asking) ?? []).length,
  );

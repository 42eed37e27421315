import { useRuntime } from '@/store/runtime-store';

/** The chats and runs that wait for an answer, the open approvals, and the tasks in the attention queue. */
export const useWaitingCount = () =>
  useRuntime(
    ({ project }) =>
      project.attention.total +
      project.openApprovals +
      Object.values(project.tasks).filter((task) => task?.schedule?.lastRun?.status === 'waiting_input').length +
      Object.values(project.tasks).flatMap((task) => task?.sessions.filter(({ asking }) => asking) ?? []).length,
  );

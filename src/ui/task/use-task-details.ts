import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { Task } from '@/domain/task';
import { api } from '@/store/api';

/** Read again whenever the task changes. */
export const useTaskDetails = ({ id: taskId, revision }: Task) =>
  useQuery({
    queryKey: ['details', taskId, revision],
    queryFn: () => api.tasks.details.query({ taskId }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

import type { Task } from '@/domain/task';
import { api } from '@/store/api';
import { useLiveQuery } from '../runs/use-live-query';

/** The whole comparison. Whatever happens in a race makes a new revision of its task. */
export const useRace = ({ id: taskId, revision }: Task) =>
  useLiveQuery(['race', taskId, revision], () => api.races.show.query({ taskId }));

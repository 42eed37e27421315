import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { api } from '@/store/api';
import { useRuntime } from '@/store/runtime-store';
import { useDebounced } from '../kit/use-debounced';
import { useUsageVersion } from './use-usage';

/** Usage from the agents that we launch arrives in task updates, so any project event may change a report. */
function useReportVersion(settleMs: number) {
  const taskChanges = useRuntime(({ project }) => project.cursor);
  return useDebounced(`${useUsageVersion()} ${taskChanges}`, settleMs);
}

export const useReport = (input: { from: string | undefined; offset: number; limit: number }) =>
  useQuery({
    queryKey: ['usage report', input, useReportVersion(400)],
    queryFn: () => api.usage.report.query(input),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

/** It judges every task of the period, so it waits longer for changes to settle. */
export const useScoreboard = (from: string | undefined) =>
  useQuery({
    queryKey: ['scoreboard', from, useReportVersion(2000)],
    queryFn: () => api.usage.scoreboard.query({ from }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

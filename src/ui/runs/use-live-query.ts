import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useRuntime } from '@/store/runtime-store';

/** Read again whenever the key changes, with the last answer on screen meanwhile. */
export function useLiveQuery<Data>(key: (string | number)[], read: () => Promise<Data>) {
  const epoch = useRuntime((state) => state.project.epoch);
  return useQuery({ queryKey: [...key, epoch], queryFn: read, placeholderData: keepPreviousData, gcTime: 0 });
}

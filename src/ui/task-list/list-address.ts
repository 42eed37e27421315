import { projectKey } from '@/store/open-project';
import { createTabStore } from '@/store/tab-store';

const useAddresses = createTabStore<string>('taskproof.list-address');

export const rememberListAddress = () =>
  useAddresses.setState({ [projectKey('address')]: location.pathname + location.search });

/** The board or the list that this tab showed last, with its filter. A task's back arrow leads there. */
export const useListAddress = () => useAddresses((addresses) => addresses[projectKey('address')] ?? '/');

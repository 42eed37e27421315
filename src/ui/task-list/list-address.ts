import { projectKey } from '@/store/open-project';
import { createTabStore } from '@/store/tab-store';

const useAddresses = createTabStore<string>('taskproof.list-address');

export function rememberListAddress() {
  useAddresses.setState({ [projectKey('address')]: location.pathname + location.search });
}

/** Which of the board, the list and Needs you this tab showed last, with its filter. A task's back arrow leads there. */
export const useListAddress = () => useAddresses((addresses) => addresses[projectKey('address')] ?? '/');

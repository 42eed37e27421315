import type { HostContext } from '../context';
import type { Accounts } from './accounts';

export const createAccounts = (_context: HostContext): Accounts => ({});

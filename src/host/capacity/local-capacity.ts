import type { HostContext } from '../context';
import type { HostCapacity } from './capacity';

export const createCapacity = (_context: HostContext): HostCapacity => ({});

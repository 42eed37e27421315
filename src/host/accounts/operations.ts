import { mirrorLogs } from './mirror-logs';

export const accountOperations = { mirrorLogs };

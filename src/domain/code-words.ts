import type { Role } from './access';
import { tablePhrase } from './phrase';
import type { RunStatus, ScheduleStatus } from './run';
import type { TaskState } from './task';

export type CodeWord =
  Role | TaskState | RunStatus | ScheduleStatus | 'pause' | 'resume' | 'open' | 'closed' | 'merged';

/** A role, a state or an action inside a phrase. English shows the code itself, and other languages their word for it. */
export const codeWord = (code: CodeWord) => tablePhrase(code);

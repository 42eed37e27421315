import type { ContractTerms, RunRole } from './session';

/** How a session differs from an ordinary chat, because a contract or a scheduled run started it. */
export interface SessionPolicy {
  /** The run that is using it now. Only that run sends to it, and its agent's profile answers permission requests. */
  run: Pick<RunRole, 'runId' | 'nodeId'> | null;
  /** The run that it coordinates, or did. */
  coordinatedRunId: string | null;
  /** A registered folder, in place of the task's workspace. */
  folder: string | null;
  /** Where it starts, within that folder or workspace. */
  subfolder: string;
  /** Files outside the workspace that it may read without asking. */
  readable: string[];
  /** The revision of the agent's profile that it must first start with. */
  agentRevision: number | null;
  isReadOnly: boolean;
  hasBudget: boolean;
  /** A contract has frozen the names of its variables. */
  getsRepositoryVariables: boolean;
  /** Another agent would work outside a contract's permissions and budget. */
  mayDelegate: boolean;
  /** A node is told its own prompt and its parents' deliveries, and nothing else. */
  recallsProgress: boolean;
}

/** `seat` and `bounds` are the session's columns for its role in a run, and for its contract's terms. */
export function policyOf({
  seat,
  bounds = null,
}: {
  seat: RunRole | null;
  bounds?: ContractTerms | null;
}): SessionPolicy {
  return {
    run: seat?.isOpen ? { runId: seat.runId, nodeId: seat.nodeId } : null,
    coordinatedRunId: seat?.nodeId === null ? seat.runId : null,
    folder: bounds?.folder ?? null,
    subfolder: seat?.subfolder ?? '',
    readable: seat?.readable ?? [],
    agentRevision: bounds?.agentRevision ?? null,
    isReadOnly: bounds?.readOnly ?? false,
    hasBudget: bounds !== null,
    getsRepositoryVariables: bounds === null,
    mayDelegate: bounds === null,
    recallsProgress: seat === null,
  };
}

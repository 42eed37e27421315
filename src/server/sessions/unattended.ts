import type { RequestPermissionRequest, ToolCallUpdate } from '@agentclientprotocol/sdk';
import type { FormAnswer } from '@/domain/agent-form';
import type { PermissionAnswer } from '@/domain/message';
import type { SessionPolicy } from '@/domain/session-policy';
import { changesFiles } from '../acp/plan-request';
import { readsOnlyAttachments } from './attachment-reads';

export interface PermissionContext {
  policy: SessionPolicy;
  /** The agent's profile grants everything in a scheduled run. */
  profileAllows: boolean;
  /** The workspace is sandboxed, and the project lets such agents work without asking. */
  sandboxAllows: boolean;
  /** A person asked for a plan first, and has not approved one yet. */
  isPlanFirst: boolean;
  attachmentsFolder: string;
}

/** The answer to a permission request that no person is asked, or null if one must be. */
export function answerUnattended(
  { options }: RequestPermissionRequest,
  call: ToolCallUpdate,
  { policy, profileAllows, sandboxAllows, isPlanFirst, attachmentsFolder }: PermissionContext,
): PermissionAnswer | null {
  const answer = (kind: 'allow_once' | 'reject_once', by: string) => {
    const option = options.find((candidate) => candidate.kind === kind);
    return option && ({ status: 'answered', option, by } as const);
  };
  if (isPlanFirst && changesFiles(call)) return answer('reject_once', 'Plan first') ?? { status: 'expired' };
  const mayRead = readsOnlyAttachments(call, attachmentsFolder) && answer('allow_once', 'Taskproof');
  if (mayRead) return mayRead;
  // Leaving plan mode is a person's approval of the plan.
  const granted = sandboxAllows && call.kind !== 'switch_mode' && answer('allow_once', 'The sandbox');
  if (granted) return granted;
  if (!policy.run) return null;

  // Nobody watches a run, so the profile answers. Reading what the nodes before delivered is always allowed.
  const paths = call.locations?.map(({ path }) => path) ?? [];
  const readsDeliveries =
    call.kind === 'read' && paths.length > 0 && paths.every((path) => policy.readable.includes(path));
  return (
    answer(profileAllows || readsDeliveries ? 'allow_once' : 'reject_once', 'The profile') ?? { status: 'expired' }
  );
}

/** Nobody watches a run, and no setting can answer a question. */
export const answerFormUnattended = ({ policy }: PermissionContext): FormAnswer | null =>
  policy.run && { status: 'declined', by: 'The run' };

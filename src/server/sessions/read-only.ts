import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import type { PermissionAnswer, PermissionOption } from '@/domain/message';

const READING_KINDS = ['read', 'search', 'think', 'fetch'];

/** Only what is known to read is left for a person to decide. */
export const mayWrite = ({ kind }: ToolCallUpdate) => !READING_KINDS.includes(kind ?? 'other');

/** With no option that refuses, the request is answered as cancelled. */
export function refusal(options: PermissionOption[]): PermissionAnswer {
  const option =
    options.find(({ kind }) => kind === 'reject_once') ?? options.find(({ kind }) => kind === 'reject_always');
  return option ? { status: 'answered', option, by: 'Taskproof (read-only)' } : { status: 'expired' };
}

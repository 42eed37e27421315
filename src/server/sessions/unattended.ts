import type { RequestPermissionRequest, ToolCallUpdate } from '@agentclientprotocol/sdk';
import type { RunRole } from '@/domain/session';

/** Nobody watches a run, so the profile answers. Reading what the nodes before delivered is always allowed. */
export function answerUnattended(
  { options }: RequestPermissionRequest,
  call: ToolCallUpdate,
  seat: RunRole,
  allowsAll: boolean,
) {
  const paths = call.locations?.map(({ path }) => path) ?? [];
  const readsDeliveries =
    call.kind === 'read' && paths.length > 0 && paths.every((path) => seat.readable.includes(path));
  const kind = allowsAll || readsDeliveries ? 'allow_once' : 'reject_once';
  return options.find((option) => option.kind === kind) ?? null;
}

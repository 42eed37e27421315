import { normalize } from 'node:path';
import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import { isWithin } from '@/domain/paths';

/** Attached files lie outside the workspace, so agents ask before they read one. Attaching it was the answer. */
export function readsOnlyAttachments({ kind, locations }: ToolCallUpdate, folder: string) {
  const paths = locations?.map(({ path }) => normalize(path)) ?? [];
  return kind === 'read' && paths.length > 0 && paths.every((path) => isWithin(folder, path));
}

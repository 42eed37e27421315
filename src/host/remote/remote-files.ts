// The few things that a host does with a workspace's files itself, and not through the worker.
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { z } from 'zod';
import { digest } from '@/common/secret';
import { messageOf } from '@/domain/error';
import type { LogProblem } from '@/domain/observed';
import type { HostContext } from '../context';
import type { Attachments, MadeCheckoutRef, WorkspaceRef } from '../host';
import { eventOf } from '../link/call-events';
import { fetchLogs } from './fetch-logs';
import { madeCheckoutForRunner, workspaceForRunner } from './for-runner';
import type { RunnerPool } from './runner-pool';

export function createRemoteFiles({ layout }: HostContext, runners: RunnerPool) {
  /** Null unless it can be asked right now. */
  function attachedConnection({ placement }: Pick<WorkspaceRef, 'placement'>) {
    const connection = placement && !runners.whyUnusable(placement) ? runners.presentConnection(placement) : null;
    return connection?.isAttached ? connection : null;
  }

  const put: Attachments['put'] = async (workspace, file) => {
    const connection = await runners.connectionTo(workspace);
    const { result } = connection.start('attach', { workspace: workspaceForRunner(workspace), file });
    return z.string().parse(await result);
  };

  return {
    put,
    share: async (workspace: WorkspaceRef, file: string) =>
      put(workspace, { id: digest(file).slice(0, 16), name: basename(file), content: await readFile(file) }),

    async watch(checkout: MadeCheckoutRef, onChange: () => void) {
      const connection = await runners.connectionTo(checkout.workspace);
      const outgoing = connection.start('watch', { checkout: madeCheckoutForRunner(checkout) });
      outgoing.call.on('changed', () => onChange());
      const watching = eventOf(outgoing, 'watching');
      connection.expect(watching);
      await watching;
      return async () => outgoing.call.cancel();
    },

    async measureWorkspace(workspace: WorkspaceRef) {
      const connection = attachedConnection(workspace);
      if (!connection) return 0;
      const { result } = connection.start('measure', { workspace: workspaceForRunner(workspace) });
      const bytes = result.then(z.number().parse).catch(() => 0);
      return connection.unlessBroken(bytes, 0);
    },

    /** Of a runner that is away, the logs that were fetched earlier stand. */
    async fetchLogsOf(workspaces: Pick<WorkspaceRef, 'id' | 'placement'>[]) {
      const problems: LogProblem[] = [];
      await Promise.all(
        workspaces.map(async (workspace) => {
          const connection = attachedConnection(workspace);
          if (!connection) return;
          const fetched = fetchLogs(layout, connection, workspace.id).catch((error) => {
            problems.push({ path: layout.sandboxOf(workspace).home, malformedLines: 0, error: messageOf(error) });
          });
          await connection.unlessBroken(fetched, undefined);
        }),
      );
      return problems;
    },
  };
}

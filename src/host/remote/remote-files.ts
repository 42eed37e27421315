// The few things that a host does with a workspace's files itself, and not through the worker.
import { z } from 'zod';
import type { Attachments, Files, Host } from '../host';
import { madeCheckoutForRunner, workspaceForRunner } from './for-runner';
import { eventOf } from './remote-programs';
import type { RunnerPool } from './runner-pool';

type RemoteFiles = Pick<Files, 'watch'> & Pick<Attachments, 'put'> & Pick<Host['capacity'], 'measureWorkspace'>;

export const createRemoteFiles = (runners: RunnerPool): RemoteFiles => ({
  async watch(checkout, onChange) {
    const connection = await runners.connectionTo(checkout.workspace);
    const outgoing = connection.start('watch', { checkout: madeCheckoutForRunner(checkout) });
    outgoing.call.on('changed', () => onChange());
    await eventOf(outgoing, 'watching');
    return async () => outgoing.call.cancel();
  },

  async put(workspace, file) {
    const connection = await runners.connectionTo(workspace);
    return z
      .string()
      .parse(await connection.start('attach', { workspace: workspaceForRunner(workspace), file }).result);
  },

  /** Only what can be asked now is counted. */
  async measureWorkspace(workspace) {
    const { placement } = workspace;
    const connection = placement && !runners.whyUnusable(placement) ? runners.presentConnection(placement) : null;
    if (!connection?.isAttached) return 0;
    const { result } = connection.start('measure', { workspace: workspaceForRunner(workspace) });
    return z.number().parse(
      await connection.unlessBroken(
        result.catch(() => 0),
        0,
      ),
    );
  },
});

// The runner's end of all that touches a workspace's folders.
import { unlessAborted } from '@/common/unless-aborted';
import type { CheckoutStage } from '@/domain/workspace';
import type { StartPlan } from '../checkouts/plan-start';
import type { CleanRequest } from '../clean/clean';
import type { Attachments, CheckoutRef, CheckoutStart, MadeCheckoutRef, WorkspaceRef } from '../host';
import type { Call } from '../link/call';
import { WINDOW_BYTES } from '../link/call-stream';
import type { LocalHost } from '../local-host';
import type { CopiedEntry } from '../remote/copied-entries';
import type { Operations } from '../worker/operations';
import type { Mirrors } from './mirrors';
import { watchSoundness } from './watch-soundness';

type OfWorkspace = { workspace: WorkspaceRef };
type OfCheckouts = OfWorkspace & { checkouts: CheckoutRef[] };

/** Only the end of such a log is kept, so what a slow line cannot carry is left out. */
function logTo(call: Call) {
  const log = call.stream('log');
  return (text: string) => void (log.writableLength < WINDOW_BYTES && log.write(text));
}

export function createWorkspaceOperations({ host, context, maker }: LocalHost, mirrors: Mirrors) {
  const { workers } = context;

  return {
    openMirror: ({ mirror, objectFormat }: { mirror: string; objectFormat: string }) =>
      mirrors.open(mirror, objectFormat),
    addObjects: ({ mirror, ids }: { mirror: string; ids: string[] }, call: Call) =>
      mirrors.addObjects(mirror, ids, call.stream('pack')),
    putFiles: ({ mirror, names, entries }: { mirror: string; names: string[]; entries: CopiedEntry[] }) =>
      mirrors.putFiles(mirror, names, entries),

    async worker({ workspace, operation, args }: OfWorkspace & { operation: string; args: unknown[] }) {
      await mirrors.updated(workspace.repositories);
      const run = workers.in(workspace)[operation as keyof Operations] as (...args: unknown[]) => Promise<unknown>;
      return run(...args);
    },

    /** If the checkout is sound, this returns only once that is in doubt. */
    async inspect({ checkout }: { checkout: MadeCheckoutRef }, call: Call) {
      const doubt = new AbortController();
      const stop = watchSoundness(checkout, () => doubt.abort());
      try {
        const fault = await host.checkouts.inspect(checkout);
        call.tell('found', fault);
        if (!fault) await unlessAborted(call.cancelled(), doubt.signal).catch(() => {});
      } finally {
        stop();
      }
    },

    async make(
      { checkout, start, plan }: { checkout: CheckoutRef; start: CheckoutStart; plan: StartPlan },
      call: Call,
    ) {
      const setUpStopped = new AbortController();
      call.on('stop_set_up', () => setUpStopped.abort());
      const progress = {
        signal: call.signal,
        setupSignal: AbortSignal.any([call.signal, setUpStopped.signal]),
        enter: async (stage: CheckoutStage) => call.tell('stage', stage),
        log: logTo(call),
      };
      await mirrors.updated(checkout.workspace.repositories);
      return maker.make(checkout, start, progress, plan);
    },

    moveAside: ({ checkout }: { checkout: CheckoutRef }, call: Call) =>
      host.checkouts.moveAside(checkout, async (folder) => {
        call.tell('moving', folder);
        await call.next('recorded');
      }),
    stow: ({ workspace, checkouts }: OfCheckouts) => host.checkouts.stow(workspace, checkouts),
    remove: ({ workspace, checkouts }: OfCheckouts) => host.checkouts.remove(workspace, checkouts),

    async watch({ checkout }: { checkout: MadeCheckoutRef }, call: Call) {
      const stop = await host.files.watch(checkout, () => call.tell('changed'));
      call.tell('watching');
      await call.cancelled();
      await stop();
    },

    attach: ({ workspace, file }: OfWorkspace & { file: Parameters<Attachments['put']>[1] }) =>
      host.attachments.put(workspace, file),
    measure: ({ workspace }: OfWorkspace) => host.capacity.measureWorkspace(workspace),

    /** The loan lasts until the server cancels the call. */
    async lend(request: Omit<CleanRequest, 'signal' | 'onSetUpOutput'>, call: Call) {
      await mirrors.updated(request.original.repositories);
      await host.clean.lend({ ...request, signal: call.signal, onSetUpOutput: logTo(call) }, (lent) => {
        call.tell('lent', { id: lent.workspace.id, setUpId: lent.setUpId });
        return call.cancelled();
      });
    },
  };
}

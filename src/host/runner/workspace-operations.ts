// The runner's end of all that touches a workspace's folders.
import { unlessAborted } from '@/common/unless-aborted';
import type { CheckoutStage } from '@/domain/workspace';
import type { StartPlan } from '../checkouts/plan-start';
import type { Attachments, CheckoutRef, CheckoutStart, MadeCheckoutRef, WorkspaceRef } from '../host';
import type { Call } from '../link/call';
import type { LocalHost } from '../local-host';
import type { CopiedEntry } from '../remote/copied-entries';
import type { Operations } from '../worker/operations';
import type { Loans } from './loans';
import { logTo } from './log-to';
import type { Mirrors } from './mirrors';
import { watchSoundness } from './watch-soundness';

type OfWorkspace = { workspace: WorkspaceRef };
type OfCheckouts = OfWorkspace & { checkouts: CheckoutRef[] };

export function createWorkspaceOperations({ host, context, maker }: LocalHost, mirrors: Mirrors, loans: Loans) {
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
      await loans.requireGranted(workspace);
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

    lend: loans.lend.bind(loans),
    lendAgain: loans.lendAgain.bind(loans),
  };
}

// What differs for a checkout on a runner. All else is the local host's own code, through the runner's worker.
import { join } from 'node:path';
import { z } from 'zod';
import { objectsOf } from '@/domain/git-state';
import { storableText } from '@/domain/storable';
import { isMade } from '../checkouts/local-checkouts';
import { planStart, publishStart } from '../checkouts/plan-start';
import { notOurCheckout, saveToRepository } from '../checkouts/save-to-repository';
import type { HostContext } from '../context';
import type { CheckoutRef, Checkouts, WorkspaceRef } from '../host';
import { onText } from '../link/call-events';
import { publishTaskBranch } from '../private-repository/export';
import { fetchLogs } from './fetch-logs';
import { checkoutForRunner, workspaceForRunner } from './for-runner';
import { Inspections } from './inspections';
import type { LentRepositories } from './lent-repositories';
import type { RunnerPool } from './runner-pool';

const paths = z.array(z.string().transform(storableText));
const madeSchema = z.object({ needsSetup: z.boolean(), unconverted: paths, notBroughtBack: paths });

type Differing = 'inspect' | 'make' | 'save' | 'dropSavedCopies' | 'moveAside' | 'stow' | 'remove';

export function createRemoteCheckouts(
  context: HostContext,
  runners: RunnerPool,
  repositories: LentRepositories,
): Pick<Checkouts, Differing> {
  const { workers, layout } = context;
  const { unconfined } = workers;
  const inspections = new Inspections(runners);

  async function removeFolders(operation: 'stow' | 'remove', workspace: WorkspaceRef, checkouts: CheckoutRef[]) {
    const connection = await runners.connectionTo(workspace);
    const args = { workspace: workspaceForRunner(workspace), checkouts: checkouts.map(checkoutForRunner) };
    await connection.start(operation, args).result;
    for (const checkout of checkouts) repositories.noteMade(checkout);
    connection.rights.workspaces.delete(workspace.id);
  }

  return {
    inspect: (checkout) => inspections.inspect(checkout),

    async make(checkout, start, progress) {
      const { workspace, repository, path } = checkout;
      const { signal, setupSignal, enter, log } = progress;
      const plan = await planStart(context, checkout, start);
      const states = [plan.state, start.kind === 'saved' && start.state];
      const ids = states.flatMap((state) => (state ? objectsOf(state) : []));
      const [{ sent, stored }] = await Promise.all([
        repositories.lendAll(checkout, plan.position.head, [...ids, ...baseOf(checkout)], log),
        publishStart(context, checkout, plan.position),
      ]);

      const connection = await runners.connectionTo(workspace);
      signal.throwIfAborted();
      const { call, result } = connection.start('make', { checkout: sent, start, plan });
      result.catch(() => repositories.doubtMirror(checkout));
      const onAbort = (aborted: AbortSignal, act: () => void) =>
        aborted.aborted ? act() : aborted.addEventListener('abort', act, { once: true, signal: call.signal });
      onAbort(signal, () => call.cancel());
      onAbort(setupSignal, () => call.tell('stop_set_up'));
      onText(call, 'log', log);
      let entered: Promise<void> | undefined;
      // The post-checkout hook is the one later stage that making has.
      call.on('stage', () => {
        entered ??= enter('setting_up');
        entered.catch(() => call.cancel());
      });

      const made = madeSchema.parse(await result.finally(() => Promise.all([stored, entered])));
      repositories.noteMade(checkout, sent.lent?.seed);
      if (plan.state) await unconfined.keepObjects(repository, workspace.id, objectsOf(plan.state));
      return { ...made, gitDir: join(path, '.git'), state: plan.state };
    },

    async save(checkout, { isUnattended }) {
      const fault = await inspections.ask(await runners.connectionTo(checkout.workspace), checkout);
      if (fault === 'checkout_missing') return null;
      if (fault) throw notOurCheckout(checkout);
      return saveToRepository(context, checkout, isUnattended);
    },

    dropSavedCopies: (checkout) => workers.in(checkout.workspace).removeFolder(layout.savedCopiesOf(checkout)),

    async moveAside(checkout, record) {
      const connection = await runners.connectionTo(checkout.workspace);
      repositories.doubtMirror(checkout);
      const { call, result } = connection.start('moveAside', { checkout: checkoutForRunner(checkout) });
      let recorded: Promise<void> | undefined;
      call.on('moving', (folder) => {
        recorded ??= record(storableText(z.string().max(4096).parse(folder)));
        recorded.then(
          () => call.tell('recorded'),
          () => call.cancel(),
        );
      });
      await result.finally(() => recorded);
    },

    async stow(workspace, checkouts) {
      await removeFolders('stow', workspace, checkouts);
      if (workspace.placement?.kind !== 'container') return;
      // They stay on its volume, where usage is not read until the task is unarchived.
      await fetchLogs(layout, await runners.connectionTo(workspace), workspace.id).catch(() => {});
      runners.workspaceContainers.stop(workspace.placement);
    },

    /** It fails while the runner is away, and is repeated once that is back. */
    async remove(workspace, checkouts) {
      const { placement } = workspace;
      // Commits of a run or a terminal are in no snapshot, and a task's branch outlives the task.
      for (const checkout of checkouts.filter(isMade)) await publishTaskBranch(context, checkout).catch(() => {});
      if (placement?.kind === 'container') {
        await runners.workspaceContainers.removeWithVolume(placement);
      } else if (placement && runners.whyUnusable(placement) !== 'runner_revoked') {
        await removeFolders('remove', workspace, checkouts);
      }
      for (const { repository } of checkouts) await unconfined.dropObjects(repository, workspace.id, []);
      await unconfined.removeFolder(layout.sandboxOf({ id: workspace.id }).top);
    },
  };
}

/** Work that is brought back is measured from its base, which its HEAD need no longer contain. */
const baseOf = (checkout: CheckoutRef) => (isMade(checkout) ? [checkout.baseCommit] : []);

import type { CheckoutMaker } from '../checkouts/checkout-maker';
import { runPostCheckoutHook, runSetupSteps } from '../checkouts/set-up';
import type { HostContext } from '../context';
import type { Progress } from '../host';
import type { CleanRequest, WantedCheckout } from './clean';
import type { CleanFolder } from './clean-folder';
import type { SetUpInputs } from './set-up-store';

/** Makes the checkouts in an empty clean folder, and sets them up. It stops at the first whose set-up fails. */
export async function runSetUp(context: HostContext, maker: CheckoutMaker, folder: CleanFolder, request: CleanRequest) {
  const { recipe, wanted, signal, onSetUpOutput } = request;
  const inputs: SetUpInputs[] = [];
  let hasRunCommand = false;
  const progress: Progress = {
    signal,
    setupSignal: signal,
    log: onSetUpOutput,
    async enter() {
      hasRunCommand = true;
    },
  };

  async function setUp({ checkout: original, ...state }: WantedCheckout, copied: string[]) {
    const checkout = folder.place(original);
    const { path, repository, workspace } = checkout;
    const worker = context.workers.in(workspace);
    await maker.makeOwnRepository(checkout, state.head, progress);
    await worker.ignoreInodes(path);
    await worker.switchFiles(path, state);
    await maker.copyIn(checkout, copied, progress);

    const files = await context.workers.unconfined.listTreeFiles(repository, state.tree);
    const markedAt = await worker.markUnread(path, files);
    hasRunCommand = false;
    await runPostCheckoutHook(context, checkout, progress);
    const succeeded = await runSetupSteps(context, checkout, progress);
    const listRead = async () => {
      if (!hasRunCommand && copied.length === 0) return 'nothing';
      if (!hasRunCommand) return copied;
      if (markedAt !== null) return [...copied, ...(await worker.listUsed(path, files, markedAt))];
      onSetUpOutput('The data folder’s file system records no reads (noatime), so any change repeats this set-up.\n');
      return 'unknown';
    };
    inputs.push({ tree: state.tree, read: await listRead() });
    return succeeded;
  }

  await folder.make();
  for (const [index, each] of wanted.entries()) {
    if (!(await setUp(each, recipe.copied[index] ?? []))) return { inputs, succeeded: false };
  }
  return { inputs, succeeded: true };
}

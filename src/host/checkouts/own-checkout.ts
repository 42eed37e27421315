// A continued terminal session works in the person's own checkout. Taskproof reads that, and never replaces its files.
import { AppError } from '@/domain/error';
import { isOwnCheckout } from '@/domain/git-state';
import { phrase } from '@/domain/phrase';
import type { CheckoutRef, Checkouts } from '../host';

function refuseOwn(checkout: CheckoutRef) {
  if (!isOwnCheckout(checkout)) return;
  throw new AppError(
    'precondition',
    phrase`This task works in your own checkout of ${checkout.name}, whose files Taskproof never replaces. Use git there, or fork the task.`,
  );
}

/** Whatever the server asks for, nothing that makes, sets up, restores or removes a checkout reaches a person's own. */
export function sparingOwnCheckouts(inner: Checkouts): Checkouts {
  const madeByUs = (checkouts: CheckoutRef[]) => checkouts.filter((checkout) => !isOwnCheckout(checkout));
  return {
    ...inner,
    async make(checkout, ...rest) {
      refuseOwn(checkout);
      return inner.make(checkout, ...rest);
    },
    async moveAside(checkout, ...rest) {
      refuseOwn(checkout);
      return inner.moveAside(checkout, ...rest);
    },
    async findRestoreObstacles(checkout, ...rest) {
      refuseOwn(checkout);
      return inner.findRestoreObstacles(checkout, ...rest);
    },
    async restore(checkout, ...rest) {
      refuseOwn(checkout);
      return inner.restore(checkout, ...rest);
    },
    setUp: async (checkout, ...rest) => isOwnCheckout(checkout) || inner.setUp(checkout, ...rest),
    listUnsavable: async (checkout) => (isOwnCheckout(checkout) ? [] : inner.listUnsavable(checkout)),
    stow: (workspace, checkouts) => inner.stow(workspace, madeByUs(checkouts)),
    async remove(workspace, checkouts) {
      for (const checkout of checkouts.filter(isOwnCheckout)) await inner.dropSnapshots(checkout, []);
      await inner.remove(workspace, madeByUs(checkouts));
    },
  };
}

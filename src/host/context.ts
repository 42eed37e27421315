import type { Environment } from '@/common/environment';
import type { CheckoutRef, Host } from './host';
import type { Layout } from './layout';
import type { Sandboxes } from './sandbox/sandboxes';
import type { Workers } from './worker/workers';

/** A checkout on a runner cannot borrow from the real repository, so what it needs of that is sent to it. */
export interface RemoteRepositories {
  /** Later calls for the checkout find these commits and trees. What is no object of the repository is passed over. */
  lendObjects(checkout: CheckoutRef, ids: string[]): Promise<void>;
  refresh(checkout: CheckoutRef): Promise<void>;
  /** The newest commits and trees that came from the checkout, which it need not send again. */
  lastExported(checkout: CheckoutRef): string[];
  noteExported(checkout: CheckoutRef, ids: string[]): void;
  forgetExported(checkout: CheckoutRef): void;
}

/** What the parts of the local host are built on. */
export interface HostContext {
  layout: Layout;
  workers: Workers;
  sandboxes: Sandboxes;
  run: Host['run'];
  /** The server's own variables, to pick from. */
  env: Environment;
  /** Only on the server. */
  remote?: RemoteRepositories;
}

/** The checkout's worker, for work that reads these objects of the real repository. */
export async function workerWith({ workers, remote }: HostContext, checkout: CheckoutRef, ids: string[]) {
  if (checkout.workspace.placement) await remote?.lendObjects(checkout, ids);
  return workers.in(checkout.workspace);
}

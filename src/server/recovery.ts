import type { Services } from './services';

/**
 * Settles what was running on a host when the server lost it, as it does by stopping. Each step reads the stored rows,
 * and the order matters.
 */
export async function recoverHost(services: Services) {
  const { host, workspaces, cleanup, prover, scheduler, runtimes, control, raceAdvancer, slots } = services;
  // First, so that no process of the earlier server changes a folder under the steps below.
  await host.recover();
  await services.runnerGate.recover();
  await workspaces.recover();
  await cleanup.recover();
  await prover.recover();
  // Before the runtimes, so that no prompt of a run is sent a second time.
  await scheduler.recover();
  await runtimes.recover();
  // After them, since an attempt ends as its session did.
  await control.recover();
  // After them too, since a race goes by what became of its entrants' turns.
  await raceAdvancer.recover();
  // Once every session that starts again is in the queue, so that the first to be read has no advantage.
  await runtimes.drain();
  slots.open();
}

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { RunnerUnavailable } from '@/domain/runner-failure';
import type { FailureCause } from '@/domain/workspace';
import type { MadeCheckoutRef } from '../host';
import { eventOf } from '../link/call-events';
import { madeCheckoutForRunner } from './for-runner';
import type { RunnerConnection } from './runner-connection';
import type { RunnerPool } from './runner-pool';

const faultSchema = z.enum(['repository_missing', 'checkout_missing', 'checkout_linked', 'checkout_foreign']).nullish();

/**
 * A checkout is inspected before nearly every use. So a runner that finds it sound goes on watching its folder, and the
 * answer stands until the runner returns from that call.
 */
export class Inspections {
  /** By the checkout's path. */
  private readonly standing = new WeakMap<RunnerConnection, Map<string, Promise<FailureCause | null>>>();

  constructor(private readonly runners: RunnerPool) {}

  /** It never waits for a runner, or starts a container. Whatever goes on to use the checkout does. */
  async inspect(checkout: MadeCheckoutRef): Promise<FailureCause | null> {
    const { placement } = checkout.workspace;
    if (!placement) return null;
    if (!existsSync(join(checkout.repository, '.git'))) return 'repository_missing';
    const unusable = this.runners.whyUnusable(placement);
    const connection = this.runners.presentConnection(placement);
    if (unusable || !connection?.isAttached) return unusable;
    const answer = this.ask(connection, checkout).catch((error) => {
      if (error instanceof RunnerUnavailable) return error.reason;
      throw error;
    });
    return connection.unlessBroken(answer, null);
  }

  ask(connection: RunnerConnection, checkout: MadeCheckoutRef) {
    const answers = this.standing.get(connection) ?? new Map<string, Promise<FailureCause | null>>();
    this.standing.set(connection, answers);
    const known = answers.get(checkout.path);
    if (known) return known;

    const outgoing = connection.start('inspect', { checkout: madeCheckoutForRunner(checkout) }, { isUse: false });
    const forget = () => answers.get(checkout.path) === answer && answers.delete(checkout.path);
    const answer: Promise<FailureCause | null> = eventOf(outgoing, 'found').then((told) => {
      const fault = faultSchema.parse(told) ?? null;
      if (fault) forget();
      // It is the runner's mirror that has gone, which making the checkout anew brings back.
      return fault === 'repository_missing' ? 'checkout_foreign' : fault;
    });
    answers.set(checkout.path, answer);
    connection.expect(answer);
    outgoing.result.then(forget, forget);
    return answer;
  }
}

import { join } from 'node:path';
import { digest } from '@/common/secret';
import type { HostContext, RemoteRepositories } from '../context';
import type { CheckoutRef } from '../host';
import type { RepositorySeed } from '../private-repository/seed';
import { checkoutForRunner, mirrorOf } from './for-runner';
import { MirrorSupply } from './mirror-supply';
import type { RunnerConnection } from './runner-connection';
import type { RunnerPool } from './runner-pool';

/** A HEAD and a tree, and those before them. */
const REMEMBERED_EXPORTS = 4;

/** What one link has been sent, and has sent. A new link starts from nothing. */
interface LinkMemory {
  /** By mirror. */
  supplies: Map<string, MirrorSupply>;
  /** By checkout: a digest of the refs, settings and hooks that it was last given. */
  seeds: Map<string, string>;
  exported: Map<string, string[]>;
}

/** Gives checkouts on runners what a sandbox's own repository would borrow from the real one. */
export class LentRepositories implements RemoteRepositories {
  private readonly memories = new WeakMap<RunnerConnection, LinkMemory>();

  constructor(
    private readonly runners: RunnerPool,
    private readonly contextOf: () => HostContext,
  ) {}

  async lendObjects(checkout: CheckoutRef, ids: string[]) {
    const connection = await this.runners.connectionTo(checkout.workspace);
    await this.supplyOf(connection, checkout).sendObjects(ids);
  }

  /**
   * The checkout as its runner needs it to make a repository at `commit` with these objects. `stored` fails, with the
   * cause, if they did not arrive.
   */
  async lendAll(checkout: CheckoutRef, commit: string, ids: string[], log: (text: string) => void) {
    const connection = await this.runners.connectionTo(checkout.workspace);
    const supply = this.supplyOf(connection, checkout);
    const sendHistory = async () => {
      const seed = await this.readSeed(checkout, commit);
      return { seed, ...(await supply.sendObjects([...Object.values(seed.refs), commit, ...ids])) };
    };
    const [{ seed, stored }, copied] = await Promise.all([sendHistory(), supply.sendCopiedFiles(checkout, log)]);
    const sent: CheckoutRef = { ...checkoutForRunner(checkout), lent: { seed, copied } };
    return { sent, stored };
  }

  async refresh(checkout: CheckoutRef) {
    const { workspace, path } = checkout;
    const connection = await this.runners.connectionTo(workspace);
    const { seeds } = this.memoryOf(connection);
    const seed = await this.readSeed(checkout);
    const seedDigest = digest(JSON.stringify(seed));
    if (seeds.get(path) === seedDigest) return;
    await this.supplyOf(connection, checkout).sendObjects(Object.values(seed.refs));
    await this.contextOf()
      .workers.in(workspace)
      .refreshPrivateRepository({ path, gitDir: join(path, '.git') }, seed);
    seeds.set(path, seedDigest);
  }

  /** Something failed, and the mirror may be what is gone. The runner is asked again what it holds. */
  doubtMirror(checkout: CheckoutRef) {
    this.presentMemoryOf(checkout)?.supplies.delete(mirrorOf(checkout.workspace, checkout.repository));
  }

  /** It was made anew with that seed, or without one is gone. */
  noteMade(checkout: CheckoutRef, seed?: RepositorySeed) {
    const memory = this.presentMemoryOf(checkout);
    memory?.exported.delete(checkout.path);
    if (seed) memory?.seeds.set(checkout.path, digest(JSON.stringify(seed)));
    else memory?.seeds.delete(checkout.path);
  }

  lastExported(checkout: CheckoutRef) {
    return this.presentMemoryOf(checkout)?.exported.get(checkout.path) ?? [];
  }

  noteExported(checkout: CheckoutRef, ids: string[]) {
    const newest = [...new Set([...ids, ...this.lastExported(checkout)])].slice(0, REMEMBERED_EXPORTS);
    this.presentMemoryOf(checkout)?.exported.set(checkout.path, newest);
  }

  forgetExported(checkout: CheckoutRef) {
    this.presentMemoryOf(checkout)?.exported.delete(checkout.path);
  }

  /** Other tasks' branches are moved by their agents, and no seed holds them, so this seldom changes. */
  private async readSeed({ workspace, repository, baseRef }: CheckoutRef, commit?: string): Promise<RepositorySeed> {
    const seed = await this.contextOf().workers.unconfined.readRepositorySeed(repository, baseRef, commit);
    return { ...seed, gitDir: join(mirrorOf(workspace, repository), '.git') };
  }

  private presentMemoryOf({ workspace: { placement } }: CheckoutRef) {
    const connection = placement && this.runners.presentConnection(placement);
    return connection ? this.memoryOf(connection) : null;
  }

  private memoryOf(connection: RunnerConnection) {
    const memory = this.memories.get(connection) ?? { supplies: new Map(), seeds: new Map(), exported: new Map() };
    this.memories.set(connection, memory);
    return memory;
  }

  private supplyOf(connection: RunnerConnection, { workspace, repository }: CheckoutRef) {
    const { supplies } = this.memoryOf(connection);
    const mirror = mirrorOf(workspace, repository);
    const supply = supplies.get(mirror) ?? new MirrorSupply(this.contextOf(), connection, repository, mirror);
    supplies.set(mirror, supply);
    return supply;
  }
}

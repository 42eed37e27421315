import type { V1Pod } from '@kubernetes/client-node';
import { Alarm, type Clock } from '@/common/clock';
import type { KubernetesApi, WatchEvent } from './kubernetes-api';

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 5000;

/** Null once the Pod is gone. A state may come twice, or after a later one. */
type PodListener = (pod: V1Pod | null) => void;

interface Follower {
  name: string;
  listener: PodListener;
}

/**
 * One watch for all of a server's Pods, from the first that is followed. Each round lists them and watches from there.
 * So however a watch ends (its time is up, it breaks, or its version is gone with a 410), the next round catches up.
 */
export class PodWatch {
  private readonly followers = new Set<Follower>();
  private readonly nextRound: Alarm;
  private round: AbortController | null = null;
  private pauseMs = FIRST_PAUSE_MS;
  private isClosed = false;

  constructor(
    private readonly api: KubernetesApi,
    private readonly labelSelector: string,
    clock: Clock,
  ) {
    this.nextRound = new Alarm(clock);
  }

  /** For a Pod that has been made. Returns the function that stops following. */
  follow(name: string, listener: PodListener) {
    const follower = { name, listener };
    this.followers.add(follower);
    // A watch that is under way may have passed the Pod's last change already.
    if (this.round) this.readAgain(follower).catch(() => this.round?.abort());
    else if (!this.isClosed) void this.runRound();
    return () => void this.followers.delete(follower);
  }

  close() {
    this.isClosed = true;
    this.nextRound.clear();
    this.round?.abort();
  }

  private async runRound() {
    this.nextRound.clear();
    this.round = new AbortController();
    try {
      await this.listAndWatch(this.round.signal);
    } catch {
      // Pods run on while the API is away, and every call that needs it says so.
      this.pauseMs = Math.min(this.pauseMs * 2, LONGEST_PAUSE_MS);
    }
    this.round = null;
    if (!this.isClosed && this.followers.size > 0) this.nextRound.set(this.pauseMs, () => void this.runRound());
  }

  private async listAndWatch(signal: AbortSignal) {
    const { labelSelector } = this;
    const { items, metadata } = await this.api.list<V1Pod>('pods', labelSelector);
    for (const pod of items) this.tell(pod.metadata?.name, pod);
    // One that the list lacks is gone, or was made after it.
    const listed = new Set(items.map((pod) => pod.metadata?.name));
    const unlisted = [...this.followers].filter(({ name }) => !listed.has(name));
    await Promise.all(unlisted.map((follower) => this.readAgain(follower)));

    const from = { labelSelector, resourceVersion: metadata.resourceVersion };
    await this.api.watch<V1Pod>('pods', from, (event) => this.onEvent(event), signal);
    this.pauseMs = FIRST_PAUSE_MS;
  }

  private onEvent(event: WatchEvent<V1Pod>) {
    if (event.type === 'ERROR') throw new Error(event.object.message);
    const name = event.object.metadata?.name;
    // A deleted Pod's last state says why it went.
    this.tell(name, event.object);
    if (event.type === 'DELETED') this.tell(name, null);
  }

  private async readAgain({ name }: Follower) {
    this.tell(name, await this.api.read<V1Pod>(`pods/${name}`));
  }

  private tell(name: string | undefined, pod: V1Pod | null) {
    for (const follower of this.followers) if (follower.name === name) follower.listener(pod);
  }
}

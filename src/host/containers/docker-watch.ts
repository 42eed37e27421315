import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { stripVTControlCharacters } from 'node:util';
import { Alarm, type Clock } from '@/common/clock';
import { RunnerUnavailable } from '@/domain/runner-failure';
import { storableText } from '@/domain/storable';
import { type DockerApi, nullIfMissing } from './docker-api';
import { withoutToken } from './docker-container';
import type { ContainerSpec } from './engine';

export const WATCH_INTERVAL_MS = 1000;
/** The exit code after SIGKILL. */
const KILLED = 137;
const OUTPUT_LINES = 20;
const OUTPUT_CHARACTERS = 1500;

interface Watched {
  spec: ContainerSpec;
  onEnd: (cause: RunnerUnavailable) => void;
}

/**
 * Tells when and why containers end. It asks for one list however many there are, and only while there are any. Unlike a
 * stream of events, that misses nothing while Docker's API restarts.
 */
export class DockerWatch {
  private readonly watched = new Set<Watched>();
  private readonly nextCheck: Alarm;
  private isChecking = false;

  constructor(
    private readonly api: DockerApi,
    private readonly listRunning: () => Promise<string[]>,
    clock: Clock,
  ) {
    this.nextCheck = new Alarm(clock);
  }

  endOf(spec: ContainerSpec) {
    return new Promise<RunnerUnavailable>((onEnd) => {
      this.watched.add({ spec, onEnd });
      this.schedule();
    });
  }

  close() {
    this.watched.clear();
    this.nextCheck.clear();
  }

  private schedule() {
    if (this.watched.size === 0 || this.isChecking || this.nextCheck.isSet) return;
    this.nextCheck.set(WATCH_INTERVAL_MS, () => void this.check());
  }

  private async check() {
    this.isChecking = true;
    try {
      const running = new Set(await this.listRunning());
      const others = [...this.watched].filter(({ spec }) => !running.has(spec.name));
      await Promise.allSettled(others.map((watched) => this.tellIfEnded(watched)));
    } catch {
      // Containers go on running while the API is away, so that ends none of them.
    }
    this.isChecking = false;
    this.schedule();
  }

  private async tellIfEnded(watched: Watched) {
    const cause = await this.whyEnded(watched.spec);
    if (cause && this.watched.delete(watched)) watched.onEnd(cause);
  }

  private async whyEnded(spec: ContainerSpec) {
    const container = await this.api
      .call((docker, abortSignal) => docker.getContainer(spec.name).inspect({ abortSignal }))
      .catch(nullIfMissing);
    if (!container) return new RunnerUnavailable('container_failed', 'It was removed.');
    const { Running, Paused, OOMKilled, ExitCode } = container.State;
    if (Running || Paused) return null;
    if (OOMKilled) {
      const limit = spec.memoryMegabytes === null ? 'the machine had' : `its limit of ${spec.memoryMegabytes} MB`;
      return new RunnerUnavailable('container_evicted', `It needed more memory than ${limit}.`);
    }
    // Some versions of Podman never set `OOMKilled`.
    if (ExitCode === KILLED && spec.memoryMegabytes !== null) {
      const detail = `It was killed, perhaps at its limit of ${spec.memoryMegabytes} MB.`;
      return new RunnerUnavailable('container_evicted', detail);
    }
    // Some of Docker's log drivers cannot be read back.
    const output = await this.outputOf(spec).catch(() => '');
    return new RunnerUnavailable('container_failed', `It exited with code ${ExitCode}.\n${output}`.trim());
  }

  private async outputOf(spec: ContainerSpec) {
    const output = await this.api.call(async (docker, abortSignal) => {
      const wanted = { stdout: true, stderr: true, tail: OUTPUT_LINES, abortSignal };
      const frames = new PassThrough().end(await docker.getContainer(spec.name).logs(wanted));
      const both = new PassThrough();
      docker.modem.demuxStream(frames, both, both);
      frames.on('end', () => both.end());
      return text(both);
    });
    return storableText(withoutToken(stripVTControlCharacters(output), spec).slice(-OUTPUT_CHARACTERS));
  }
}

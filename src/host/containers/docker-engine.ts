import { RunnerUnavailable } from '@/domain/runner-failure';
import { DockerApi, DockerRefusal, isRefusal, nullIfMissing } from './docker-api';
import { containerOptions, withoutToken } from './docker-container';
import { isOutOfSpace, pullImage } from './docker-pull';
import { DockerWatch } from './docker-watch';
import { type ContainerEngine, type ContainerSpec, type EngineOptions, SERVER_LABEL } from './engine';

const REMOVAL_ATTEMPTS = 20;
const REMOVAL_PAUSE_MS = 250;

/** Docker, or Podman through its Docker API. Nothing is dialled before the first call. */
export const openDockerEngine = (options: EngineOptions): ContainerEngine => new DockerEngine(options);

function whyNotStarted({ message }: DockerRefusal, spec: ContainerSpec) {
  const words = withoutToken(message, spec);
  if (isOutOfSpace(words)) return new RunnerUnavailable('quota_full', words);
  // runc's words, and crun's.
  if (!/executable file .*not found in \$PATH/.test(words)) return new RunnerUnavailable('container_failed', words);
  const advice = `The image ${spec.image} has no "${spec.command[0]}" on its PATH. Build it FROM Taskproof’s image.`;
  return new RunnerUnavailable('container_failed', advice);
}

/** For `catch`, on a call that a working Docker does not refuse. */
function failAsAway(error: unknown): never {
  throw error instanceof DockerRefusal ? new RunnerUnavailable('engine_away', error.message) : error;
}

class DockerEngine implements ContainerEngine {
  readonly kind = 'docker';
  private readonly api: DockerApi;
  private readonly watch: DockerWatch;
  private readonly ownOnly: { label: string[] };

  constructor(private readonly options: EngineOptions) {
    this.api = new DockerApi(options.env, options.clock);
    this.watch = new DockerWatch(this.api, () => this.containerNames({ all: false }), options.clock);
    this.ownOnly = { label: [`${SERVER_LABEL}=${options.serverId}`] };
  }

  async start(spec: ContainerSpec, signal: AbortSignal) {
    try {
      await this.pullIfMissing(spec.image, signal);
      if (spec.volume) await this.makeVolume(spec.volume);
      signal.throwIfAborted();
      await this.createAndStart(spec, signal);
      return { ended: this.watch.endOf(spec) };
    } catch (error) {
      throw error instanceof DockerRefusal ? whyNotStarted(error, spec) : error;
    }
  }

  /** Docker has no queue: a container runs once `start` has resolved. */
  async whyWaiting() {
    return null;
  }

  list() {
    return this.containerNames({ all: true }).catch(failAsAway);
  }

  async remove(name: string) {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.removeIfOwn(name);
      } catch (error) {
        // While another call removes it, Docker answers 409 and Podman 500.
        const mayPass = isRefusal(error, 409) || isRefusal(error, 500);
        if (!mayPass || attempt === REMOVAL_ATTEMPTS) failAsAway(error);
        await new Promise<void>((resolve) => this.options.clock.after(REMOVAL_PAUSE_MS, resolve));
      }
    }
  }

  async removeVolume(name: string) {
    if (!(await this.listVolumes()).includes(name)) return;
    await this.api
      .call((docker, abortSignal) => docker.getVolume(name).remove({ abortSignal }))
      .catch(nullIfMissing)
      .catch(failAsAway);
  }

  async listVolumes() {
    const { Volumes } = await this.api
      .call((docker, abortSignal) => docker.listVolumes({ filters: this.ownOnly, abortSignal }))
      .catch(failAsAway);
    // Older versions of Docker answer null for none.
    return (Volumes ?? []).map(({ Name }) => Name);
  }

  close() {
    this.watch.close();
    this.api.close();
  }

  private isOwn(labels: Record<string, string> | null) {
    return labels?.[SERVER_LABEL] === this.options.serverId;
  }

  private async containerNames({ all }: { all: boolean }) {
    const containers = await this.api.call((docker, abortSignal) =>
      docker.listContainers({ all, filters: this.ownOnly, abortSignal }),
    );
    return containers.flatMap(({ Names }) => Names.slice(0, 1)).map((name) => name.replace(/^\//, ''));
  }

  private async pullIfMissing(image: string, signal: AbortSignal) {
    const found = await this.api.call((docker) => docker.getImage(image).inspect()).catch(nullIfMissing);
    if (!found) await pullImage(this.api, image, signal);
  }

  private async makeVolume(name: string) {
    const existing = await this.api
      .call((docker, abortSignal) => docker.getVolume(name).inspect({ abortSignal }))
      .catch(nullIfMissing);
    if (existing && this.isOwn(existing.Labels)) return;
    if (existing) throw new RunnerUnavailable('container_failed', `The volume ${name} was not made by this server.`);
    const Labels = { [SERVER_LABEL]: this.options.serverId };
    await this.api.call((docker, abortSignal) => docker.createVolume({ Name: name, Labels, abortSignal }));
  }

  /** `signal` cuts neither call short, since Docker could then finish it after the container was looked for. */
  private async createAndStart(spec: ContainerSpec, signal: AbortSignal) {
    // Unless they are given apart, dockerode repeats the body in the address, and the token would reach Docker's log.
    const request = { _query: { name: spec.name }, _body: containerOptions(spec, this.options) };
    const container = await this.api.call((docker, abortSignal) => docker.createContainer({ ...request, abortSignal }));
    try {
      await this.api.call((_, abortSignal) => container.start({ abortSignal }));
      signal.throwIfAborted();
    } catch (error) {
      // If this fails too, the container is still listed, and so removed later.
      await this.remove(spec.name).catch(() => {});
      throw error;
    }
  }

  private async removeIfOwn(name: string) {
    await this.api
      .call(async (docker, abortSignal) => {
        const { Id, Config } = await docker.getContainer(name).inspect({ abortSignal });
        // `v` takes only the unnamed volumes that an image may declare.
        if (this.isOwn(Config.Labels)) await docker.getContainer(Id).remove({ force: true, v: true, abortSignal });
      })
      .catch(nullIfMissing);
  }
}

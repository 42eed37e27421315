import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { apiClient, bearer } from '../../support/clients.js';
import { startCluster } from '../../support/cluster.js';
import { freePort } from '../../support/free-port.js';
import { Program } from '../../support/program.js';
import { addWorkflow, completes, works } from '../../support/workflow.js';
import { startAgent } from './agent.js';
import { Person } from './person.js';
import { FaultyProxy } from './proxy.js';
import { Viewer } from './viewer.js';

export const databases = ['embedded', 'PostgreSQL'];

/** `FAULTS=short` runs each fault only a few times. */
export const rounds = ({ short, long }) => (process.env.FAULTS === 'short' ? short : long);

/** A server, with people who work on it and a browser that watches, all through a network that can fail. */
export class World {
  refusals = [];
  /** Requests that were malformed, or failed with no cause named. */
  unexplained = [];
  log = '';
  cues = [];

  /** `disk` is where the database and the data folder go. */
  static async start(scratch, database, { disk } = {}) {
    const world = Object.assign(new World(), { scratch, disk, launches: scratch.folder(), port: await freePort() });
    world.agent = await startAgent(scratch);
    const storage = { postgresUrl: null, ...(disk && { dataDir: `${disk}/data` }) };
    if (database === 'PostgreSQL') {
      world.cluster = await startCluster(scratch, disk);
      world.databaseLink = await FaultyProxy.start(scratch, world.cluster.port);
      storage.postgresUrl = world.cluster.url.replace(world.cluster.port, world.databaseLink.port);
    }
    world.program = await Program.create(scratch, {}, storage);
    world.program.url = `http://127.0.0.1:${world.port}`;
    await world.serve();
    await world.furnish();
    return world;
  }

  async serve() {
    const serving = this.program.serve();
    this.program.server.stderr.on('data', (data) => {
      this.log += data;
    });
    await serving;
  }

  get isServing() {
    return this.program.server.exitCode === null && this.program.server.signalCode === null;
  }

  async furnish() {
    const { scratch, program } = this;
    const { api } = program;
    this.repository = scratch.repository();
    this.workflow = (await addWorkflow(program, { Work: works, Review: {}, Left: {}, Right: {}, Done: completes })).id;
    await api.project.saveRepository.mutate({ path: this.repository, setupCommand: 'sleep 0.1' });
    await api.agents.save.mutate({ id: 'agent', argv: this.agent.argv });
    const count = 'read -r name; echo launched >> "$0/$name"; sleep 0.3';
    await api.control.registerAgent.mutate({ agentId: 'counter', argv: ['sh', '-c', count, this.launches] });

    // The local token is new at each start.
    this.headers = bearer((await api.personalTokens.create.mutate({ name: 'people' })).token);
    this.api = apiClient(program.url, this.headers);
    this.network = await FaultyProxy.start(scratch, this.port);
    const url = `http://127.0.0.1:${this.network.port}`;
    this.remote = apiClient(url, this.headers);
    this.viewer = new Viewer(url, this.headers);
    this.people = ['ann', 'bob'].map((name) => new Person(this, name));
    scratch.cleanups.push(() => {
      this.isOver = true;
      this.viewer.close();
    });
  }

  /** Has the next person who is free do this, and resolves as they begin. */
  cue(act) {
    return new Promise((begun) => this.cues.push({ act, begun }));
  }

  /** The people work for as long as `faults` takes. */
  async endure(faults) {
    const done = new AbortController();
    const working = Promise.all(this.people.map((person) => person.work(done.signal)));
    await Promise.race([faults().finally(() => done.abort()), working]);
    return { finished: working };
  }

  /** The server's descendants, living or orphaned: those that stand in its folders. Each as `pid start name`. */
  processes() {
    const homes = [this.scratch.root, this.disk && this.program.dataDir].filter(Boolean);
    return readdirSync('/proc').flatMap((pid) => {
      try {
        const folder = readlinkSync(`/proc/${pid}/cwd`);
        if (!homes.some((home) => folder.startsWith(home)) || Number(pid) === this.program.server.pid) return [];
        const [, name, fields] = readFileSync(`/proc/${pid}/stat`, 'utf8').match(/\((.*)\) (.*)/);
        return `${pid} ${fields.split(' ')[19]} ${name}`;
      } catch {
        return [];
      }
    });
  }
}

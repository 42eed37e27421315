import { gitAs } from '../../forges/support/hosted-git.js';
import { apiClient, bearer } from '../../support/clients.js';
import { freePort } from '../../support/free-port.js';
import { writeFiles } from '../../support/scratch.js';
import { addWorkflow, completes, works } from '../../support/workflow.js';
import { startAgent } from './agent.js';
import { acts, Person } from './person.js';
import { processesIn } from './processes.js';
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
  cues = [];
  /** How often each of the features' faults and events came about. */
  tallies = {};

  // A feature may change any of the following as it furnishes the world.
  files = { 'README.md': 'hello\n' };
  repositorySettings = { setupCommand: 'sleep 0.1' };
  check = { kind: 'command', name: 'work', argv: ['sh', '-c', 'sleep 0.2; ls *.txt'] };
  /** Each resolves at a moment that is worth a kill. */
  killMoments = [];
  /** The last thing that a person does with a task while the faults last, and the last step of its way out afterwards. */
  deliver = (person, task) => person.complete(task);
  finish = ({ ref }) => this.api.tasks.move.mutate({ ...ref, step: 'Done' });
  /** Whether a check's run that says nothing about the code had a good cause. */
  explains = (_run) => false;
  outlivesServer = (_process) => false;
  commitToBase = async (files) => {
    writeFiles(this.repository, files);
    await gitAs(null, this.repository, 'add', '--all');
    await gitAs(null, this.repository, 'commit', '--message=Other work');
  };

  /** `name` tells its people's choices from another world's. `disk` is where the database and the data folder go. */
  static async start(scratch, database, { name = database, features = () => [], disk } = {}) {
    const world = Object.assign(new World(), { scratch, name, disk, port: await freePort() });
    world.features = features(world);
    world.acts = [...acts, ...world.features.flatMap((feature) => feature.drawnActs)];
    world.expectedActs = rounds({ short: ['create'], long: world.acts });
    world.agent = await startAgent(scratch, (folder, mark) => {
      for (const feature of world.features) feature.writeInTurn(folder, mark);
    });
    const storage = { postgresUrl: null, ...(disk && { dataDir: `${disk}/data` }) };
    if (database === 'PostgreSQL') {
      world.cluster = await scratch.startCluster(disk);
      world.databaseLink = await FaultyProxy.start(scratch, world.cluster.port);
      storage.postgresUrl = world.cluster.url.replace(world.cluster.port, world.databaseLink.port);
    }
    world.program = await scratch.createProgram(storage);
    world.program.url = `http://127.0.0.1:${world.port}`;
    await world.serve();
    await world.furnish();
    return world;
  }

  async serve() {
    await this.program.serve();
    this.scratch.note('the server', 'start');
  }

  get tasks() {
    return this.people.flatMap((person) => person.tasks);
  }

  /** By name: what was acknowledged to the people, and the features' tallies. */
  get counts() {
    const counts = { ...this.tallies };
    for (const [action, count] of this.people.flatMap(({ acknowledged }) => Object.entries(acknowledged)))
      counts[action] = (counts[action] ?? 0) + count;
    return counts;
  }

  /** The agent makes no mistake in a run's nodes, or in the last turn of a task. */
  mayErr = (mark) => !/^(node|last)-/.test(mark);

  tally(name, details) {
    this.tallies[name] = (this.tallies[name] ?? 0) + 1;
    this.scratch.note('the test', name, details);
  }

  get isServing() {
    return this.program.server.exitCode === null && this.program.server.signalCode === null;
  }

  async furnish() {
    const { scratch, program } = this;
    const { api } = program;
    // The local token is new at each start.
    this.headers = bearer((await api.personalTokens.create.mutate({ name: 'people' })).token);
    this.api = apiClient(program.url, this.headers);

    for (const feature of this.features) await feature.furnish();
    this.repository ??= scratch.repository(this.files);
    this.workflow = (await addWorkflow(program, { Work: works, Review: {}, Left: {}, Right: {}, Done: completes })).id;
    await api.project.saveRepository.mutate({ path: this.repository, ...this.repositorySettings });
    await api.agents.save.mutate({ id: 'agent', argv: this.agent.argv });
    const count = 'read -r name; echo launched >> launches; sleep 0.3';
    await api.control.registerAgent.mutate({ agentId: 'counter', argv: ['sh', '-c', count] });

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

  /** All that stand in the world's folders, but the server itself. */
  processes() {
    const homes = [this.scratch.root, this.disk && this.program.dataDir].filter(Boolean);
    return processesIn(homes).filter(({ pid }) => pid !== this.program.server.pid);
  }

  serverProcesses() {
    return this.processes().filter((found) => !this.outlivesServer(found));
  }
}

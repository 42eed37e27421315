import { setTimeout as pause } from 'node:timers/promises';
import { expect } from 'vitest';
import { runnerFailureText } from '@/domain/runner-failure';
import { gitAs } from '../../../forges/support/hosted-git.js';
import { markIn, replyTo } from '../agent.js';
import { patiently } from '../invariants.js';
import { repositoryHoldsFinishedWork } from '../kept-work.js';
import { RunnerMachine } from '../runner-machine.js';
import { chatsOf } from '../tasks.js';
import { Feature } from './feature.js';

const GONE = [runnerFailureText.runner_lost, runnerFailureText.runner_revoked];

/** All workspaces are on two runners, whose links break and stall, and which are killed and destroyed. */
export class Runners extends Feature {
  acts = { commit: (person, task) => person.commit(task) };
  machines = [];
  destroyed = [];
  /** When a runner was first killed or destroyed. */
  firstLossAt = Infinity;
  isRecreating = true;

  async furnish() {
    const { world } = this;
    world.repositorySettings.runsOn = { kind: 'runner', label: '' };
    world.outlivesServer = (found) => this.machines.some((machine) => machine.outlivesServer(found));
    world.explains = ({ status, detail, at }) =>
      status === 'error' && Date.parse(at) >= this.firstLossAt && GONE.some((text) => detail.includes(text));
    await this.addMachine();
    await this.addMachine();
    this.recreating = this.keepRecreating();
  }

  async addMachine() {
    const number = this.machines.length + this.destroyed.length + 1;
    this.machines.push(await RunnerMachine.add(this.world, `${number}-runner`));
  }

  async disturb(random) {
    const { cutLink, stallLink, killRunner, destroyRunner } = this;
    const fault = random.pick([cutLink, cutLink, stallLink, killRunner, killRunner, destroyRunner, ...Array(8)]);
    if (!fault) return;
    const machine = random.pick(this.machines);
    await machine.connected();
    await this.world.cue(random.pick(['send', ...this.world.acts]));
    await pause(random.below(random.pick([300, 1500])));
    await fault.call(this, machine, random);
  }

  cutLink(machine, random) {
    this.world.tally('cut links', { runner: machine.name });
    return this.heals(machine, () => machine.line.cut(), random.below(2000));
  }

  stallLink(machine, random) {
    const directions = random.pick([['up'], ['down'], ['up', 'down']]);
    this.world.tally('stalled links', { runner: machine.name, directions });
    return this.heals(machine, () => machine.line.silence(...directions), random.below(8000));
  }

  /** A short break ends no work: the runner takes the same link up again. */
  async heals(machine, breakLine, milliseconds) {
    const { scratch } = this.world;
    const logged = scratch.log.length;
    const since = () => scratch.log.slice(logged).split('\n');
    const ofRunner = () => since().filter((line) => line.includes(`"pid":${machine.program.server.pid},`));
    breakLine();
    await pause(milliseconds);
    machine.line.mend();
    await expect.poll(() => ofRunner().join(), patiently).toMatch(/taken up again|Connected/);
    expect(ofRunner().join(), `the log of ${machine.name}`).not.toContain('Connected');
  }

  async killRunner(machine) {
    this.firstLossAt = Math.min(this.firstLossAt, Date.now());
    this.world.tally('killed runners', { runner: machine.name });
    await machine.killAndStart();
  }

  /** Its owner revokes it, or leaves the server to find out. */
  async destroyRunner(machine, random) {
    const isRevoked = random.below(3) > 0;
    this.firstLossAt = Math.min(this.firstLossAt, Date.now());
    this.world.tally('destroyed runners', { runner: machine.name, isRevoked });
    await machine.destroy();
    this.machines = this.machines.filter((other) => other !== machine);
    this.destroyed.push(machine);
    if (isRevoked) await this.world.api.runners.revoke.mutate({ id: machine.id });
    await this.addMachine();
  }

  isOnDestroyedRunner = ({ placement }) => this.destroyed.some(({ id }) => id === placement?.id);

  /** Presses Recreate where the failure panel of a destroyed runner's task offers it, and Retry where it offers that. */
  async recreateIfOffered(task) {
    const { api, scratch } = this.world;
    const { workspace } = await api.tasks.get.query(task.ref);
    if (workspace.status !== 'error') return;
    if (!this.isOnDestroyedRunner(workspace) || !workspace.attempt.failure.recreatable) {
      await api.workspace.restore.mutate(task.ref);
      return;
    }
    Object.assign(task, { wasRecreated: true, isCheckOwed: false });
    scratch.note('a person', 'recreate', { task: task.title });
    await api.workspace.recreate.mutate(task.ref);
    this.world.tally('recreated workspaces', { task: task.title });
  }

  /** Only the tasks that people are working on. The others wait until the faults are over. */
  async keepRecreating() {
    const { world } = this;
    while (this.isRecreating && !world.isOver) {
      await pause(1000);
      const open = world.people?.flatMap(({ tasks }) => tasks.slice(-1)) ?? [];
      await Promise.allSettled(open.map((task) => this.recreateIfOffered(task)));
    }
  }

  async repair() {
    const { api, tasks } = this.world;
    this.isRecreating = false;
    await this.recreating;
    for (const machine of this.machines) await machine.connected();
    for (const machine of this.destroyed) await expect.poll(machine.status, patiently).toBeOneOf(['away', undefined]);
    for (const task of tasks) {
      if (!this.isOnDestroyedRunner((await api.tasks.get.query(task.ref)).workspace)) continue;
      // Opening a panel is what finds the runner gone.
      await api.workspace.restore.mutate(task.ref).catch(() => {});
      await this.recreateIfOffered(task);
      const { workspace } = await api.tasks.get.query(task.ref);
      expect(this.isOnDestroyedRunner(workspace), `${task.title} is on a destroyed runner`).toBe(false);
    }
  }

  async verify() {
    const { api, agent, program, repository, tasks } = this.world;
    const onServer = agent.processes.filter(({ cwd }) => cwd.startsWith(program.dataDir));
    expect(
      onServer.map(({ cwd }) => cwd),
      'agents that ran on the server',
    ).toEqual([]);
    for (const { ref, title } of tasks) {
      const { messages } = await chatsOf(this.world, await api.tasks.get.query(ref));
      expect(garbledReplies(messages), `replies in ${title} with a part lost or repeated`).toEqual([]);
    }
    await repositoryHoldsFinishedWork(this.world);
    await gitAs(null, repository, 'fsck', '--no-dangling');
  }

  async stop() {
    for (const { name, program } of this.machines)
      expect((await program.kill('SIGTERM')).exitCode, `the exit code of ${name}`).toBe(0);
  }
}

/** A fault may cut a reply short, and do nothing else to it. */
function garbledReplies(messages) {
  return messages.flatMap(({ body, text }, index) => {
    const prompt = messages.slice(0, index).findLast((earlier) => earlier.body.kind === 'user');
    return body.kind === 'agent' && !replyTo(markIn(prompt.text)).startsWith(text) ? text : [];
  });
}

import { setTimeout as pause } from 'node:timers/promises';
import { expect } from 'vitest';
import { TestForge } from '../../../forges/support/forge.js';
import { gitAs } from '../../../forges/support/hosted-git.js';
import { RECEIPT_START, STATUS } from '../../../loop/support/story.js';
import { Scratch } from '../../../support/scratch.js';
import { markIn } from '../agent.js';
import { patiently, repeated } from '../invariants.js';
import { failuresIn } from './clean-checks.js';
import { Feature } from './feature.js';

const always = () => true;
const isWrite = ({ method, path }) => method !== 'GET' && !/(git-upload-pack|graphql)$/.test(path);

/** Each is a filter and an action, for `ForgeProxy.intercept`. */
const OUTAGES = [
  [always, 'disconnect'],
  [always, 'hang'],
  [always, { status: 503 }],
  [isWrite, 'dropReply'],
];

/** Tasks are delivered as pull requests, on a forge that goes away and loses its answers. It needs `CleanChecks`. */
export class Forge extends Feature {
  acts = {
    propose: (person, task) => this.propose(person, task),
    reply: (person, task) => this.reply(person, task),
  };
  outage = Promise.resolve();

  constructor(world, kind) {
    super(world);
    this.kind = kind;
  }

  get drawnActs() {
    return ['propose', 'propose', 'propose', 'reply', 'reply', 'reply'];
  }

  async furnish() {
    const { world } = this;
    // Apart from the world's folder, in which every process counts as the server's.
    const scratch = new Scratch();
    world.scratch.cleanups.push(() => scratch.remove());
    this.forge = await TestForge.start(scratch, this.kind);
    this.hosted = await this.forge.createRepository(world.files);
    await this.forge.addTo(world.api);
    world.repository = await this.hosted.clone(world.scratch);
    // A pull request's merge may come between the fetch and the push.
    world.commitToBase = (files) => this.hosted.commit('main', files).catch(() => {});
    world.deliver = (person, task) => this.deliver(person, task);
    world.finish = (task) => this.finish(task);
    world.killMoments.push(() => this.whenAWriteIsMade());
  }

  intercept = (matches, action) => [false, true].map((git) => this.forge.intercept(matches, action, { git }));

  /** Resolves once the forge has made a write whose answer the server does not have, or after a while without one. */
  async whenAWriteIsMade() {
    const held = this.intercept(isWrite, 'holdReply');
    await Promise.race([...held.map(({ reached }) => reached), pause(3000)]);
    void this.world.program.server.then(() => {
      for (const interception of held) interception.cut();
    });
  }

  /** An outage goes on beside the kills, so some starts fall into one. */
  async disturb(random) {
    if (random.below(4) > 0) return;
    await this.outage;
    const [matches, action] = random.pick(OUTAGES);
    const interceptions = this.intercept(matches, action);
    this.world.tally('outages of the forge', { action });
    this.outage = pause(500 + random.below(4000)).then(() => {
      for (const interception of interceptions) interception.release();
    });
  }

  async calm() {
    await this.outage;
  }

  /** Check now, which spares the minute until the next poll. */
  async poll() {
    await this.forge.settle();
    await this.world.api.forges.check.mutate({ forgeId: this.forge.id });
  }

  pullsOf = async ({ title }) => (await this.hosted.pulls()).filter((pull) => pull.title === title);

  /** It is refused while an agent or a set-up is at work, so the person tries a few times. */
  async propose(person, task) {
    for (let tries = 0; tries < 8; tries++) {
      const results = await person.ask('propose', person.api.pullRequests.open, { ...task.ref, title: task.title });
      task.isProposed ||= results?.some(({ outcome }) => outcome === 'opened');
      if (results) return;
      await pause(400);
    }
  }

  /** A reviewer comments on the person's newest open pull request, and the person answers. */
  async reply(person, present) {
    const listOpen = async () =>
      (await this.hosted.pulls()).filter(({ title, state }) => state === 'open' && title.startsWith(person.name));
    if ((await listOpen()).length === 0) await this.propose(person, present);
    const pull = (await listOpen()).at(-1);
    if (!pull) return;
    const task = person.tasks.find(({ title }) => title === pull.title);
    const remark = person.mark();
    await this.hosted.comment(pull.number, `<<${remark}>>`);
    await person.ask('refresh', person.api.pullRequests.refresh, task.ref);
    const threads = await person.api.feedback.threads.query(task.ref).catch(() => []);
    const thread = threads.find(({ comments }) => markIn(comments[0]?.text) === remark);
    if (!thread) return;
    const mark = person.mark();
    const input = { ...task.ref, threadId: thread.id, text: `<<${mark}>>` };
    if (await person.ask('reply', person.api.feedback.reply, input)) task.replies = [...(task.replies ?? []), mark];
  }

  /** In place of a move to Done: the server is asked to merge, or a reviewer does so, whatever the status says. */
  async deliver(person, task) {
    await this.propose(person, task);
    const [pull] = await this.pullsOf(task);
    if (!pull) return;
    if (person.random.below(2) === 0) {
      await person.ask('merge when ready', person.api.pullRequests.mergeWhenReady, { ...task.ref, isOn: true });
    } else if ((await failuresIn(this.world.repository, pull.commit)).length === 0) {
      if (await this.hosted.merge(pull.number)) this.world.tally('merges by a reviewer', { task: task.title });
    }
  }

  /** The last step of a task's way out. What is left open is merged, and only that completes it. */
  async finish(task) {
    const { api } = this.world;
    const { state, delivery } = await api.tasks.get.query(task.ref);
    const isLeftToAPerson = delivery[0].state !== 'open';
    if (state === 'completed' || isLeftToAPerson) return api.tasks.move.mutate({ ...task.ref, step: 'Done' });
    if (delivery[0].pullRequest.mergeWhenReady === null) {
      await api.pullRequests.open.mutate(task.ref);
      await api.pullRequests.mergeWhenReady.mutate({ ...task.ref, isOn: true });
    }
    const polled = () => this.poll().then(() => api.tasks.get.query(task.ref));
    await expect
      .poll(polled, { ...patiently, interval: 1000 })
      .toMatchObject({ state: 'completed', delivery: [{ state: 'merged' }] });
  }

  async verify() {
    const caughtUp = async () => {
      await this.poll();
      for (const task of this.world.tasks) await this.hasCaughtUp(task);
      return true;
    };
    await expect.poll(caughtUp, { ...patiently, interval: 1000 }).toBe(true);
    const pulls = await this.hosted.pulls();
    expect(repeated(pulls.map(({ branch }) => branch)), 'branches with two pull requests').toEqual([]);
    for (const pull of pulls) await this.nothingIsWrongOrTwice(pull);
    await this.hosted.git('fsck', '--no-dangling');
    expect(await this.hosted.git('log', '--first-parent', '--format=%s', 'origin/main', '--', 'bug')).toBe('');
  }

  async hasCaughtUp(task) {
    const { ref, title, isProposed, replies = [] } = task;
    const [pull] = await this.pullsOf(task);
    if (isProposed) expect(pull, `the pull request of ${title}`).toBeDefined();
    if (!pull) return;
    const { state, pendingMove, verdict, delivery } = await this.world.api.tasks.get.query(ref);
    const [{ pullRequest }] = delivery;
    expect(pullRequest, `the pull request of ${title}`).toMatchObject({ state: pull.state, problem: null });

    const written = (await this.hosted.comments(pull.number)).filter(({ author }) => author === this.forge.bot.login);
    const posted = written.map(({ body }) => replies.find((mark) => body.includes(`<<${mark}>>`)) ?? body);
    expect(posted.toSorted(), `the replies of ${title}`).toEqual(replies.toSorted());

    if (pull.state === 'merged') {
      const isHeld = pendingMove?.reason === 'unmerged' && pullRequest.lacksWork;
      // A message withdraws a move that was left to a person.
      const isDone = state === 'completed' || isHeld || task.hasLastMessage;
      expect(isDone, `the merge completes ${title}, which is ${state} with ${pendingMove?.reason}`).toBe(true);
      return;
    }
    const status = (await this.statusesOf(pull.commit)).at(-1)?.state;
    expect(status, `the status of ${title}`).toBe(pullRequest.status);
    if (pullRequest.lacksWork) return;
    const expected = { verified: 'success', proven: 'success', tests_failed: 'failure' }[verdict];
    expect(status, `the status of ${title}, which is ${verdict}`).toBe(expected);
    if (status === 'success') expect(pullRequest.mergeWhenReady, `the merge of ${title}`).toBeNull();
  }

  statusesOf = async (commit) => (await this.hosted.statuses(commit)).filter(({ name }) => name === STATUS);

  async nothingIsWrongOrTwice({ title, body, commit: last }) {
    const { repository } = this.world;
    expect(body.split(RECEIPT_START).length - 1, `the receipts of ${title}`).toBe(1);
    // Taskproof gives its commits the task's title.
    const log = await gitAs(null, repository, 'log', '--format=%H %s', last);
    const commits = log.split('\n').flatMap((line) => (line.slice(41) === title ? line.slice(0, 40) : []));
    expect(commits, `the commits of ${title}`).toContain(last);
    for (const commit of commits) {
      const statuses = (await this.statusesOf(commit)).map(({ state, summary }) => `${state}: ${summary}`);
      const twice = statuses.filter((status, index) => status === statuses[index - 1]);
      expect(twice, `statuses of ${title} that were posted twice`).toEqual([]);
      const wrong = (await failuresIn(repository, commit)).length > 0 ? /^success/ : /^failure/;
      expect(
        statuses.filter((status) => wrong.test(status)),
        `wrong statuses of ${title}`,
      ).toEqual([]);
    }
  }
}

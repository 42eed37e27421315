import { type Actor, type Person, requireRole } from '@/domain/access';
import { AppError, taskHasEnded } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import { shownPullRequest } from '@/domain/pull-request';
import { receiptIn, withoutReceipt, withReceipt } from '@/domain/pull-request-body';
import type {
  EditPullRequestInput,
  MergeWhenReadyInput,
  OpenPullRequestInput,
  PullRequestAddress,
} from '@/domain/pull-request-input';
import type { PullRequestRow } from '../db/schema/pull-requests';
import { changeTask } from '../tasks/change-task';
import { findTaskRow, readTask } from '../tasks/task-row';
import { didAnything, inTurn } from '../workspaces/deliveries';
import { checkoutOf } from '../workspaces/workspace-row';
import { requestOf } from '../workspaces/workspace-service';
import type { Workspaces } from '../workspaces/workspaces';
import { askForge, type PullRequestDeps } from './deps';
import { openPullRequest } from './open-pull-request';
import { locateOnForge, proposeText } from './prepare';
import { listPullRequests, updatePullRequest } from './pull-request-row';
import type { PullRequests } from './pull-requests';

const isAt = ({ repositoryId }: PullRequestAddress, pull: PullRequestRow) =>
  repositoryId === undefined || pull.repositoryId === repositoryId;

const notOurs = () =>
  new AppError('precondition', phrase`Someone else wrote this pull request. This task only proves it.`);

/** What a member can do with a task's pull requests. */
export class PullRequestCommands {
  constructor(private readonly deps: PullRequestDeps & { workspaces: Workspaces; pullRequests: PullRequests }) {}

  /** The text of the open one, without the receipt; or what a new one would start with. */
  async describe(actor: Actor, address: PullRequestAddress) {
    requireRole(actor, 'member');
    const { deps } = this;
    const { task, checkouts } = await this.openWorkspace(actor, address);
    const [checkout] = checkouts;
    const place = checkout && (await locateOnForge(deps, checkout));
    if (!checkout || !place)
      throw new AppError('precondition', phrase`This repository is on no forge. Add one in Settings.`);
    const { path, base, head } = place;
    const forge = { ...actor, ...place };
    const open = (await this.listOpen(actor, { ...address, repositoryId: checkout.repositoryId })).at(-1);
    const { isPrivate, mergeMethods } = await askForge(deps, forge, actor.userId, (client) => client.repository(path));
    const present = open && (await askForge(deps, open, actor.userId, (client) => client.pull(open.path, open.number)));
    const { title, body, isDraft } = present ?? (await proposeText(deps, task, checkout, path));
    return {
      title,
      body: withoutReceipt(body),
      isDraft,
      head: head.path === path ? head.branch : `${head.path}:${head.branch}`,
      base: present?.base ?? base,
      path,
      isPrivate,
      mergeMethods,
      number: open?.number ?? null,
    };
  }

  async open(actor: Actor, input: OpenPullRequestInput & { sessionId?: string }) {
    requireRole(actor, 'member');
    const { taskId } = input;
    const { task, checkouts } = await this.openWorkspace(actor, input);
    if ((await listPullRequests(this.deps.db, taskId)).some(({ isOurs }) => !isOurs)) throw notOurs();
    const request = { ...requestOf(actor, input), userId: actor.userId };
    const results = await inTurn(checkouts, (checkout) =>
      openPullRequest(this.deps, { request, task, checkout, input }),
    );
    if (didAnything(results)) {
      const action = results.some(({ outcome }) => outcome === 'opened') ? 'proposed' : 'pushed';
      await this.deps.log.commit(async (tx) => tx.raise('person_acted', { person: actor, taskId, action }));
    }
    return results;
  }

  async edit(actor: Actor, input: EditPullRequestInput) {
    requireRole(actor, 'member');
    const { taskId, title, body, isDraft } = input;
    for (const pull of await this.requireOpen(actor, input)) {
      const { path, number } = pull;
      if (!pull.isOurs) throw notOurs();
      await this.deps.pullRequests.exclusively(taskId, () =>
        askForge(this.deps, pull, actor.userId, async (client) => {
          const receipt = receiptIn((await client.pull(path, number)).body);
          const described = body === undefined || receipt === null ? body : withReceipt(body, receipt);
          await client.editPull(path, number, { title, body: described, isDraft });
        }),
      );
    }
    return this.refresh(actor, input);
  }

  async refresh(actor: Actor, address: PullRequestAddress) {
    requireRole(actor, 'member');
    const { db, fetcher, pullRequests } = this.deps;
    const { repositories } = await readTask(db, actor.projectId, address.taskId);
    for (const { id } of repositories) await fetcher.fetch(actor, id);
    await pullRequests.refresh(address.taskId, (pull) => isAt(address, pull) && pull.state !== 'merged');
    return readTask(db, actor.projectId, address.taskId);
  }

  async mergeWhenReady(actor: Actor, input: MergeWhenReadyInput) {
    requireRole(actor, 'member');
    const pulls = await (input.isOn ? this.requireOpen(actor, input) : this.listOpen(actor, input));
    const asked = new Map<PullRequestRow, PullRequestRow['mergeWhenReady']>();
    for (const pull of pulls) asked.set(pull, input.isOn ? await this.askForMerge(actor, pull, input) : null);
    return changeTask(this.deps.log, actor, 'pullRequest.mergeWhenReady', input, async (tx, task) => {
      if (input.isOn && (task.state === 'cancelled' || task.state === 'failed')) {
        throw taskHasEnded(task.state);
      }
      for (const [pull, mergeWhenReady] of asked) await updatePullRequest(tx, pull, { mergeWhenReady });
    });
  }

  private async askForMerge(person: Person, pull: PullRequestRow, input: MergeWhenReadyInput) {
    const { userId, name: by } = person;
    const { mergeMethods } = await askForge(this.deps, pull, userId, (client) => client.repository(pull.path));
    const method = input.method ?? mergeMethods[0];
    if (!method || !mergeMethods.includes(method)) {
      const allowed = mergeMethods.join(', ') || 'none that Taskproof knows';
      throw new AppError(
        'precondition',
        phrase`${pull.path} does not allow that way of merging. It allows: ${allowed}.`,
      );
    }
    return { userId, by, method, waitsFor: null, refusal: null };
  }

  private async openWorkspace(person: Person, address: PullRequestAddress) {
    const { checkouts } = await this.deps.workspaces.open(requestOf(person, address), 'view');
    return {
      task: await findTaskRow(this.deps.db, person.projectId, address.taskId),
      checkouts: address.repositoryId ? [checkoutOf(checkouts, address.repositoryId)] : checkouts,
    };
  }

  private async listOpen({ projectId }: Person, address: PullRequestAddress) {
    const { id } = await findTaskRow(this.deps.db, projectId, address.taskId);
    const open = (await listPullRequests(this.deps.db, id)).filter(
      (pull) => pull.state === 'open' && isAt(address, pull),
    );
    return open.filter(
      (pull) => pull === shownPullRequest(open.filter((each) => each.repositoryId === pull.repositoryId)),
    );
  }

  private async requireOpen(person: Person, address: PullRequestAddress) {
    const pulls = await this.listOpen(person, address);
    if (pulls.length === 0) throw new AppError('precondition', phrase`This task has no open pull request on a forge.`);
    return pulls;
  }
}

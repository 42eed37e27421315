import { AppError } from './error';
import type { IssueKind } from './issue-link';
import { type Phrase, phrase } from './phrase';
import type { TaskLink } from './task';

/** The issue that a task was made from. */
export interface TaskIssue {
  number: number;
  url: string;
  /** As it was then. A stranger may have written it. */
  title: string;
}

/** An issue or a pull request, as New task lists it. */
export interface ListedIssue {
  kind: IssueKind;
  number: number;
  url: string;
  title: string;
  author: string;
  updatedAt: string;
}

export interface IssuePreview extends ListedIssue {
  /** Its repository on the forge, and in the project if that has it. */
  path: string;
  repositoryId: string | null;
  isOpen: boolean;
  isFork: boolean;
  /** What an agent would be quoted. Null for a pull request. */
  body: { text: string; isCut: boolean; hadHiddenText: boolean } | null;
  /** The task that it has already. */
  task: TaskLink | null;
}

/** What a pull request is judged on. */
export interface PullVersion {
  commit: string;
  baseBranch: string;
}

/** A pull request that someone else wrote. Its task has no agent, and only proves it. */
export interface ProvenPull {
  number: number;
  url: string;
  /** Where the forge shows its changes. */
  diffUrl: string;
  author: string;
  /** It comes from a fork, or from someone who may not write to the repository. */
  isFork: boolean;
  isOpen: boolean;
  /** As the forge last showed it. */
  latest: PullVersion;
  /** What the task's checkout holds. Null before the first commit is brought in, and while another is. */
  broughtIn: PullVersion | null;
  /** The one commit of a fork that may run, and who allowed it. */
  allowed: { commit: string; by: string } | null;
  /** Why `latest` could not be brought in at the last try. */
  problem: string | null;
}

export const shortCommit = (commit: string) => commit.slice(0, 7);

export const isSameVersion = (one: PullVersion, other: PullVersion | null) =>
  one.commit === other?.commit && one.baseBranch === other.baseBranch;

const mayRun = ({ isFork, latest, allowed }: ProvenPull) => !isFork || allowed?.commit === latest.commit;

export const awaitsAllowance = (pull: ProvenPull) => pull.isOpen && !mayRun(pull);

/** Its last commit may be checked out, and has not been yet. */
export const isDueToBringIn = (pull: ProvenPull) => mayRun(pull) && !isSameVersion(pull.latest, pull.broughtIn);

/** Why the pull request's task is blocked until a person acts, or null if it is not. */
export function blockerOf(pull: ProvenPull) {
  if (!awaitsAllowance(pull)) return pull.problem;
  return `Commit ${shortCommit(pull.latest.commit)} comes from a fork. Read its changes, then allow it to run in the sandbox.`;
}

/** Call it before anything that would put an agent, or other work, into a task. */
export function refuseProvingTask({ provesPull }: { provesPull: ProvenPull | null }, what: Phrase) {
  if (!provesPull) return;
  throw new AppError('precondition', phrase`This task only proves pull request #${provesPull.number}, so it ${what}.`);
}

/** Call it before another task begins with this one's files, where they would run without a fork's limits. */
export function refuseForkCode({ provesPull }: { provesPull: ProvenPull | null }) {
  if (!provesPull?.isFork) return;
  throw new AppError(
    'precondition',
    phrase`Pull request #${provesPull.number} comes from a fork, so no other task can begin with its code. Merge it first, then start from the base branch.`,
  );
}

/** A task's title where it stands in an agent's instructions. An issue's own title reaches the agent only as a quotation. */
export const titleForAgent = ({ title, issue }: { title: string; issue?: TaskIssue | null }) =>
  issue && title.includes(issue.title) ? `Issue #${issue.number}` : title;

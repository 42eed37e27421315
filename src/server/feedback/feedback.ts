import type { CiState } from '@/domain/pull-request';
import type { PullRequestRow } from '../db/schema/pull-requests';
import type { Workspaces } from '../workspaces/workspaces';
import { type CiDeps, CiReader } from './ci-reader';
import { ThreadCommands } from './thread-commands';
import { type ThreadDeps, ThreadSync } from './thread-sync';

/** What CI and reviewers say about a pull request, on its way to the task and its agent. */
export class Feedback {
  readonly threads: ThreadCommands;
  private readonly ci: CiReader;
  private readonly sync: ThreadSync;

  constructor(deps: CiDeps & ThreadDeps & { workspaces: Workspaces }) {
    this.ci = new CiReader(deps);
    this.sync = new ThreadSync(deps);
    this.threads = new ThreadCommands(deps.log, deps.workspaces, this.sync);
  }

  /** Stores the results for the last commit as evidence. Safe to repeat. It fails with the forge's error. */
  readCi(pull: PullRequestRow): Promise<CiState> {
    return this.ci.read(pull);
  }

  /** Safe to repeat. It fails with the forge's error. */
  readThreads(pull: PullRequestRow) {
    return this.sync.read(pull);
  }

  /** Sends the failures and the replies in that repository that are still owed. Without replies, it asks the forge nothing. */
  async poll(repository: { projectId: string; repositoryId: string }) {
    await this.ci.sendWaitingFailures(repository);
    await this.sync.postOwedIn(repository);
  }

  async close() {
    await Promise.all([this.ci.drain(), this.sync.close()]);
  }
}

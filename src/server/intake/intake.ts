import { eq } from 'drizzle-orm';
import { issueLabels } from '../db/schema/issues';
import type { LinkedRepository } from '../forges/forge-poller';
import { IntakeCommands, type IntakeCommandsDeps } from './intake-commands';
import { IntakeQueries } from './intake-queries';
import { LabelCommands } from './label-commands';
import { LabelPoll } from './label-poll';
import { ProvenPullCommands } from './proven-pull-commands';
import { PullCheckouts, type PullCheckoutsDeps } from './pull-checkouts';
import { trackProvenPulls } from './pull-task';

/** Makes tasks of a forge's issues, and of pull requests that others wrote. */
export class Intake {
  readonly queries: IntakeQueries;
  readonly commands: IntakeCommands;
  readonly provenPulls: ProvenPullCommands;
  readonly labels: LabelCommands;
  private readonly checkouts: PullCheckouts;

  constructor(private readonly deps: IntakeCommandsDeps & PullCheckoutsDeps) {
    this.queries = new IntakeQueries(deps);
    this.commands = new IntakeCommands(deps);
    this.provenPulls = new ProvenPullCommands(deps);
    this.labels = new LabelCommands(deps.log);
    this.checkouts = new PullCheckouts(deps);
    trackProvenPulls(deps.log);
  }

  /** Makes a task of each issue that was given the repository's label. One request if nothing changed. */
  async poll(repository: LinkedRepository) {
    const { repositoryId } = repository;
    await this.checkouts.resume(repositoryId);
    const [rule] = await this.deps.db.select().from(issueLabels).where(eq(issueLabels.repositoryId, repositoryId));
    if (rule) await new LabelPoll(this.deps, repository, rule).run();
  }

  start() {
    return this.checkouts.resume();
  }

  drain() {
    return this.checkouts.drain();
  }

  close() {
    return this.checkouts.close();
  }
}

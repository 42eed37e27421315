import type { Environment } from '@/common/environment';
import { AppError } from '@/domain/error';
import { hasOwnRepository } from '@/domain/git-state';
import { joinPhrases, type Phrase, phrase } from '@/domain/phrase';
import { plainVariables } from '@/domain/repository-variables';
import type { HostContext } from '../context';
import { gitEnvironment } from '../git/environment';
import type { Command, GitCredential, MadeCheckoutRef } from '../host';
import { historyOf } from '../private-repository/export';
import { maskedVariables, withCredentials } from '../remotes/credentials';

const COMMAND_SECONDS = 10 * 60;

interface DeliveryCommand {
  /** How a refusal begins, as in "The commit". */
  what: Phrase;
  argv: string[];
  env?: Environment;
  input?: string;
  variables?: Command['variables'];
}

/** The commands that deliver one checkout's work. Each fails with what it printed. */
export class DeliveryCommands {
  constructor(
    private readonly context: HostContext,
    private readonly checkout: MadeCheckoutRef,
    private readonly signal?: AbortSignal,
  ) {}

  /** Where git knows the person's remotes, keys and branches: never in a sandboxed checkout. */
  get trustedDirectory() {
    const { workspace, repository, path } = this.checkout;
    return hasOwnRepository(workspace) ? repository : path;
  }

  /** The commit that HEAD stands at, which the real repository has from then on. */
  async head() {
    const { directory, head } = await historyOf(this.context, this.checkout);
    const commit = await this.context.workers.unconfined.commitOf(directory, head);
    if (!commit) throw new AppError('precondition', phrase`HEAD of ${this.checkout.name} names no commit.`);
    return commit;
  }

  misplacedHooks() {
    const { workspace, repository, path } = this.checkout;
    return this.context.workers.in(workspace).findMisplacedHooks(path, hasOwnRepository(workspace) ? null : repository);
  }

  /** Runs git in the checkout, with its hooks. */
  async git(what: Phrase, args: string[], env?: Environment) {
    const hooks = await this.misplacedHooks();
    const argv = ['git', ...(hooks ? ['-c', `core.hooksPath=${hooks}`] : []), ...args];
    return this.inCheckout({ what, argv, env });
  }

  inCheckout(command: DeliveryCommand) {
    return this.run(command, { workspace: this.checkout.workspace, cwd: this.checkout.path });
  }

  /** With the person's rights and credentials, in `trustedDirectory`. */
  unconfined(command: DeliveryCommand) {
    return this.run(command, { workspace: null, cwd: this.trustedDirectory });
  }

  /** git with its hooks off, outside any sandbox. No other command is given a token. */
  toRemote(what: Phrase, args: string[], credentials: GitCredential[]) {
    // A program that asks for a password would inherit the token.
    const env = withCredentials(
      { ...gitEnvironment(this.context.env), ...(credentials.length > 0 && { GIT_ASKPASS: '' }) },
      credentials,
    );
    return this.unconfined({ what, argv: ['git', ...args], env, variables: maskedVariables(credentials) });
  }

  private async run({ what, argv, env, input, variables }: DeliveryCommand, where: Pick<Command, 'workspace' | 'cwd'>) {
    const { checkout, context } = this;
    const { ok, output, ending } = await context.run({
      ...where,
      projectId: checkout.workspace.projectId,
      purpose: 'other',
      argv,
      // A hook needs what it has when the agent commits.
      env: { ...gitEnvironment(context.env), ...plainVariables([checkout]), ...env },
      input,
      variables,
      seconds: COMMAND_SECONDS,
      signal: this.signal,
    });
    if (!ok) {
      const refusal = phrase`${what} was refused in ${checkout.name}. ${ending}`;
      throw new AppError('precondition', joinPhrases([refusal, output.trimEnd()], '\n'));
    }
    return output;
  }
}

import type { Environment } from '@/common/environment';
import { AppError } from '@/domain/error';
import { plainVariables } from '@/domain/repository-variables';
import type { HostContext } from '../context';
import { gitEnvironment } from '../git/environment';
import type { Command, MadeCheckoutRef } from '../host';
import { historyOf } from '../private-repository/export';

const COMMAND_SECONDS = 10 * 60;

interface DeliveryCommand {
  /** How a refusal begins, as in "The commit". */
  what: string;
  argv: string[];
  env?: Environment;
  input?: string;
}

/** The commands that deliver one checkout's work. Each fails with what it printed. */
export class DeliveryCommands {
  constructor(
    private readonly context: HostContext,
    private readonly checkout: MadeCheckoutRef,
  ) {}

  /** Where git knows the person's remotes, keys and branches: never in a sandboxed checkout. */
  get trustedDirectory() {
    const { workspace, repository, path } = this.checkout;
    return workspace.sandboxed ? repository : path;
  }

  /** The commit that HEAD stands at, which the real repository has from then on. */
  async head() {
    const { directory, head } = await historyOf(this.context, this.checkout);
    const commit = await this.context.workers.unconfined.commitOf(directory, head);
    if (!commit) throw new AppError('precondition', `HEAD of ${this.checkout.name} names no commit.`);
    return commit;
  }

  misplacedHooks() {
    const { workspace, repository, path } = this.checkout;
    return this.context.workers.in(workspace).findMisplacedHooks(path, workspace.sandboxed ? null : repository);
  }

  /** Runs git in the checkout, with its hooks. */
  async git(what: string, args: string[], env?: Environment) {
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

  private async run({ what, argv, env, input }: DeliveryCommand, where: Pick<Command, 'workspace' | 'cwd'>) {
    const { checkout, context } = this;
    const { ok, output, ending } = await context.run({
      ...where,
      projectId: checkout.workspace.projectId,
      purpose: 'other',
      argv,
      // A hook needs what it has when the agent commits.
      env: { ...gitEnvironment(context.env), ...plainVariables([checkout]), ...env },
      input,
      seconds: COMMAND_SECONDS,
    });
    if (!ok) throw new AppError('precondition', `${what} was refused in ${checkout.name}. ${ending}\n${output}`.trim());
    return output;
  }
}

import type { Clock } from '@/common/clock';
import { childEnvironment, type Environment } from '@/common/environment';
import { type Actor, requireRole } from '@/domain/access';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import type { PreviewTicketInput, RestartPreviewInput } from '@/domain/preview-input';
import { plainVariables } from '@/domain/repository-variables';
import type { CheckoutAddress } from '@/domain/workspace-input';
import type { Host } from '@/host/host';
import type { Db } from '../db/database';
import { readWholeTree } from '../proof/proposals/committed-tree';
import { suggestPreviewCommand } from '../proof/proposals/preview-command';
import type { Credentials } from '../team/authenticator';
import { findRepositoryRow } from '../workspaces/repositories';
import type { WorkspaceActivity } from '../workspaces/workspace-activity';
import { admit, checkoutOf, type MadeCheckout } from '../workspaces/workspace-row';
import type { WorkspaceRuntime } from '../workspaces/workspace-runtime';
import { requestOf } from '../workspaces/workspace-service';
import type { OpenWorkspace, Workspaces } from '../workspaces/workspaces';
import { Preview, type PreviewCommand } from './preview';
import type { PreviewOrigins } from './preview-origins';

/** Many dev servers would otherwise listen on the network, past our tickets, or open a browser on the server. */
const DEV_SERVER_SETTINGS = { HOST: '127.0.0.1', BROWSER: 'none' };

interface PreviewServiceDeps {
  db: Db;
  clock: Clock;
  host: Host;
  env: Environment;
  idleMs: number;
  activity: WorkspaceActivity;
  workspaces: Workspaces;
  origins: PreviewOrigins;
}

function requireCommand({ name, previewCommand }: { name: string; previewCommand: string }) {
  if (previewCommand) return previewCommand;
  throw new AppError('precondition', phrase`${name} has no preview command. An owner can set one in Settings.`);
}

/** What a person can do with a task's previews. Each lasts no longer than its workspace stays open. */
export class PreviewService {
  private readonly previews = new WeakMap<WorkspaceRuntime, Map<string, Preview>>();

  constructor(private readonly deps: PreviewServiceDeps) {}

  /** From the repository's committed files. It stores nothing. */
  async suggest(actor: Actor, repositoryId: string) {
    requireRole(actor, 'member');
    const { db, host } = this.deps;
    const { path } = await findRepositoryRow(db, actor.projectId, repositoryId);
    return { command: await suggestPreviewCommand(await readWholeTree(host, path)) };
  }

  async follow(actor: Actor, address: CheckoutAddress, signal: AbortSignal) {
    return (await this.find(actor, address)).follow(signal);
  }

  async start(actor: Actor, address: CheckoutAddress) {
    const { preview, command } = await this.prepare(actor, address);
    preview.start(command);
  }

  async restart(actor: Actor, input: RestartPreviewInput) {
    const { preview, command } = await this.prepare(actor, input);
    preview.restart(command, input.requestKey);
  }

  async stop(actor: Actor, address: CheckoutAddress) {
    await (await this.find(actor, address)).stop();
  }

  /** An address that lets one browser in, once, for as long as `credentials` are a member's. */
  async issueTicket(actor: Actor, credentials: Credentials, input: PreviewTicketInput) {
    const preview = await this.find(actor, input);
    const page = new URL(input.pageOrigin);
    this.deps.origins.requireReachableFrom(page);
    const { site, urlFor } = await preview.requireOrigin();
    const holder = { ...credentials, project: actor.projectId };
    return { url: new URL(site.issueTicket(holder, page.origin, input.path), urlFor(page)).href };
  }

  private async find(actor: Actor, address: CheckoutAddress) {
    const opened = await this.deps.workspaces.open(requestOf(actor, address), 'view');
    return this.previewOf(opened, checkoutOf(opened.checkouts, address.repositoryId));
  }

  private async prepare(actor: Actor, address: CheckoutAddress) {
    const { db, workspaces } = this.deps;
    const request = requestOf(actor, address);
    requireCommand(checkoutOf((await admit(db, request)).checkouts, address.repositoryId));
    // With a signal, a set-up that was skipped, or whose folders were freed, runs first.
    const opened = await workspaces.open({ ...request, signal: workspaces.closing });
    const checkout = checkoutOf(opened.checkouts, address.repositoryId);
    return { preview: this.previewOf(opened, checkout), command: this.commandOf(checkout) };
  }

  private commandOf(checkout: MadeCheckout): PreviewCommand {
    const { host, env } = this.deps;
    const { projectId, workspace, path } = checkout;
    const line = requireCommand(checkout);
    return {
      line,
      launch: () =>
        host.serve({
          projectId,
          workspace,
          purpose: 'other',
          argv: ['/bin/sh', '-c', line],
          cwd: path,
          env: { ...childEnvironment(env), ...DEV_SERVER_SETTINGS, ...plainVariables([checkout]) },
        }),
    };
  }

  private previewOf({ id, runtime }: OpenWorkspace, { repositoryId }: MadeCheckout) {
    const byRepository = this.previews.get(runtime) ?? new Map<string, Preview>();
    const known = byRepository.get(repositoryId);
    if (known) return known;
    const preview = new Preview({ ...this.deps, markInUse: () => this.deps.activity.markInUse(id) });
    runtime.onDispose(() => preview.close());
    this.previews.set(runtime, byRepository.set(repositoryId, preview));
    return preview;
  }
}

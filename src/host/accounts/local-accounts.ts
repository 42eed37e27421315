import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { newId } from '@/common/id';
import { messageOf } from '@/domain/error';
import type { LogProblem } from '@/domain/observed';
import { SANDBOXED_PREFIX } from '../checkouts/scratch';
import type { HostContext } from '../context';
import type { Launch, WorkspaceRef } from '../host';
import { GATEWAY_URL } from '../network/address';
import type { Accounts } from './accounts';
import { signInFiles } from './sign-in-files';
import { readPart, withPlainFile } from './untrusted-files';

const SIGN_IN_BYTES = 256 * 1024;

export function createAccounts({ layout, workers, sandboxes }: HostContext): Accounts {
  /** Named and placed like a sandboxed scratch folder, so that one which a crash leaves is removed with those. */
  function newEmptyWorkspace(projectId: string): WorkspaceRef {
    const id = newId(SANDBOXED_PREFIX);
    return { id, projectId, folder: join(layout.scratch, id), sandboxed: true, repositories: [] };
  }

  async function removeEmptyWorkspace(workspace: WorkspaceRef) {
    await sandboxes.endAll(workspace.id);
    await workers.unconfined.removeFolder(layout.sandboxOf(workspace).top);
    await workers.unconfined.removeFolder(workspace.folder);
  }

  return {
    async isSignedIn(account) {
      const { name, proof } = signInFiles[account.kind];
      const path = join(layout.account(account), name);
      const content = await withPlainFile(path, (file) => readPart(file, 0, SIGN_IN_BYTES));
      return content?.includes(proof) ?? false;
    },

    async signIn(account, program, onOutput) {
      const { projectId } = account;
      const workspace = newEmptyWorkspace(projectId);
      await mkdir(layout.account(account), { recursive: true, mode: 0o700 });
      const launch: Launch = {
        ...program,
        projectId,
        workspace,
        purpose: 'agent',
        cwd: workspace.folder,
        agentKind: account.kind,
        account,
      };
      const terminal = await sandboxes.signIn(launch, workspace, onOutput).catch(async (error) => {
        await removeEmptyWorkspace(workspace);
        throw error;
      });
      // What cannot be removed now goes at the next start.
      const exited = terminal.exited.finally(() => removeEmptyWorkspace(workspace).catch(() => {}));
      return { pty: terminal.pty, exited, end: () => terminal.end().then(() => exited) };
    },

    async signOut(account) {
      const folder = layout.account(account);
      await sandboxes.endUsersOf(folder);
      await workers.unconfined.removeFolder(folder);
      // One may have started meanwhile, and have read the sign-in.
      await sandboxes.endUsersOf(folder);
    },

    inEmptySandbox(projectId, work) {
      const workspace = newEmptyWorkspace(projectId);
      return work(workspace).finally(() => removeEmptyWorkspace(workspace));
    },

    providerUrl: (name) => `${GATEWAY_URL}/provider/${name}`,

    async collectLogs(workspaces) {
      const homes: string[] = [];
      const problems: LogProblem[] = [];
      for (const { id } of workspaces) {
        const { home, logs } = layout.sandboxOf({ id });
        homes.push(logs);
        await workers.unconfined
          .mirrorLogs(home, logs)
          .catch((error) => problems.push({ path: home, malformedLines: 0, error: messageOf(error) }));
      }
      return { homes, problems };
    },
  };
}

import type { SandboxPolicy } from '../host';
import type { Calls } from '../link/calls';
import type { ServerOperations } from '../remote/server-operations';

export type ServerCalls = Pick<Calls<ServerOperations>, 'start'>;

/** A runner's sandboxes follow their project's settings, which only the server knows. */
export const policyFrom = (server: ServerCalls): SandboxPolicy => ({
  settingsOf: (projectId) => server.start('sandboxSettings', { projectId }).result,
  // No person's folder is worked in on a runner.
  listFolders: async () => ({ repositories: [], workedInPlace: [] }),
  ask({ id, scratchOf }, destination, signal) {
    const { call, result } = server.start('askForHost', { workspaceId: scratchOf?.id ?? id, destination });
    signal.addEventListener('abort', () => call.cancel(), { once: true, signal: call.signal });
    return result;
  },
  refused({ id, scratchOf }, refusal) {
    server.start('refusedHost', { workspaceId: scratchOf?.id ?? id, refusal });
  },
});

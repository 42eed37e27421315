// All that a runner can ask of the server. Each is answered only for a workspace that the server has named to it.
import type { Server } from 'node:http';
import { z } from 'zod';
import { AppError } from '@/domain/error';
import { formatEndpoint, parseDestination } from '@/domain/network-address';
import { type NetworkRefusal, refusalText } from '@/domain/sandbox';
import type { SandboxPolicy, WorkspaceRef } from '../host';
import type { Call } from '../link/call';

const destination = z.string().refine((text) => {
  const endpoint = parseDestination(text);
  return endpoint !== null && formatEndpoint(endpoint) === text;
});

export const refusalSchema = z.object({
  destination,
  reason: z.enum(Object.keys(refusalText) as NetworkRefusal['reason'][]),
});

export interface RunnerRights {
  /** By id. */
  workspaces: Map<string, WorkspaceRef>;
  /** By the id of the call that launched each one's program. */
  gateways: Map<number, Server>;
}

export type ServerOperations = ReturnType<typeof createServerOperations>;

const notItsOwn = () => new AppError('forbidden', 'That is not this runner’s work.');

export function createServerOperations(policy: SandboxPolicy, { workspaces, gateways }: RunnerRights) {
  /** A container's agent can speak for its runner, and no sandbox runs in there. */
  const withSandbox = ({ sandboxed, placement }: WorkspaceRef) => sandboxed && placement?.kind === 'runner';

  function ownSandboxed(id: string) {
    const workspace = workspaces.get(id);
    if (!workspace || !withSandbox(workspace)) throw notItsOwn();
    return workspace;
  }

  return {
    sandboxSettings({ projectId }: { projectId: string }) {
      const isOwn = [...workspaces.values()].some((each) => each.projectId === projectId && withSandbox(each));
      if (!isOwn) throw notItsOwn();
      return policy.settingsOf(projectId);
    },
    askForHost: (asked: { workspaceId: string; destination: string }, call: Call) =>
      policy.ask(ownSandboxed(asked.workspaceId), destination.parse(asked.destination), call.signal),
    refusedHost: ({ workspaceId, refusal }: { workspaceId: string; refusal: NetworkRefusal }) =>
      policy.refused(ownSandboxed(workspaceId), refusalSchema.parse(refusal)),

    async gateway({ launchId }: { launchId: number }, call: Call) {
      const gateway = gateways.get(launchId);
      if (!gateway) throw notItsOwn();
      const socket = call.stream('socket');
      gateway.emit('connection', socket);
      await Promise.race([new Promise((resolve) => socket.once('close', resolve)), call.cancelled()]);
      socket.destroy();
    },
  };
}

// The runner's end of programs, terminals and previews. Each lasts as long as its call.
import { finished, pipeline } from 'node:stream/promises';
import which from 'which';
import { childEnvironment } from '@/common/environment';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import type { HostServer, Launch, TestReports, WorkspaceRef } from '../host';
import type { Call } from '../link/call';
import { joinStreams } from '../link/join-streams';
import type { LocalHost } from '../local-host';
import { withTestProbes } from '../test-probes/attach-probes';
import type { Loans } from './loans';
import { withProviderTunnel } from './provider-tunnel';
import type { ServerCalls } from './server-calls';

export interface RemoteLaunch {
  launch: Omit<Launch, 'onNetworkRefusal'>;
  serves?: boolean;
  readsTests?: boolean;
  /** The server adds the API keys to its requests. */
  tunnelsProviders?: boolean;
}

export interface ProgramExit {
  code: number | null;
  testReports?: TestReports;
}

export function createProgramOperations({ host, context }: LocalHost, server: ServerCalls, loans: Loans) {
  /** By the id of the call that started each. */
  const servers = new Map<number, HostServer>();

  /** The server has left out what belongs to its own machine. */
  async function onThisMachine(launch: Launch): Promise<Launch> {
    const env = { ...childEnvironment(context.env, launch.variableNames), ...launch.env };
    // Only an agent that is talked to has tools. A command's missing program shows in its exit code.
    if (!launch.tools) return { ...launch, env };
    const [name = '', ...args] = launch.argv;
    const program = await which(name, { path: context.env.PATH, nothrow: true });
    if (!program) {
      throw new AppError(
        'precondition',
        phrase`"${name}" is not on the PATH of this task’s runner. Install the agent there, or in the container’s image.`,
      );
    }
    return { ...launch, env, argv: [program, ...args] };
  }

  async function runUntilExit(launch: Launch, serves: boolean | undefined, call: Call, endWanted: Promise<unknown>) {
    const served = serves ? await host.serve(launch) : undefined;
    const child = served ?? (await host.launch(launch));
    if (served) servers.set(call.id, served);
    let isRunning = true;
    void endWanted.then(() => (isRunning ? child.end() : undefined));
    call.tell('started', served?.port);
    // One stream carries both input and output.
    call.stream('stdio').pipe(child.stdin.on('error', () => {}));
    child.stdout.pipe(call.stream('stdio'));
    child.stderr.pipe(call.stream('stderr'));
    const code = await child.exited;
    isRunning = false;
    servers.delete(call.id);
    return { code };
  }

  return {
    async launch({ launch: sent, serves, readsTests, tunnelsProviders }: RemoteLaunch, call: Call) {
      const endWanted = call.next('end').catch(() => {});
      await loans.requireGranted(sent.workspace);
      const launch = await onThisMachine({ ...sent, onNetworkRefusal: (refusal) => call.tell('refused', refusal) });
      const run = (prepared: Launch) => runUntilExit(prepared, serves, call, endWanted);

      let exit: ProgramExit;
      if (readsTests) exit = await withTestProbes(launch, run);
      else if (tunnelsProviders) exit = await withProviderTunnel(launch, server, call, run);
      else exit = await run(launch);
      call.tell('exited', exit);

      // Its last output may still wait for the reader, or a child that left its group may hold the pipes.
      const outputs = [call.stream('stdio'), call.stream('stderr')];
      await Promise.race([
        Promise.allSettled(outputs.map((output) => finished(output, { readable: false }))),
        call.cancelled(),
      ]);
    },

    async connect({ serverId }: { serverId: number }, call: Call) {
      const served = servers.get(serverId);
      if (!served) throw new Error('The program has ended.');
      const socket = await served.connect();
      call.tell('connected');
      await joinStreams(call, socket);
    },

    async terminal({ launch: sent }: RemoteLaunch, call: Call) {
      const launch = await onThisMachine({ ...sent, argv: [context.env.SHELL || '/bin/sh'] });
      const output = call.stream('output');
      let holdOutput = () => {};
      const terminal = await host.terminal(launch, (text) => output.writable && !output.write(text) && holdOutput());
      const { pty } = terminal;
      holdOutput = () => pty.pause();
      output.on('drain', () => pty.resume());
      let isRunning = true;
      call.on('input', (text) => isRunning && pty.write(text as string));
      call.on('resize', (size) => isRunning && pty.resize(...(size as [number, number])));
      void call.cancelled().then(() => (isRunning ? terminal.end() : undefined));
      call.tell('started');

      await terminal.exited;
      isRunning = false;
      await Promise.race([finished(output.end(), { readable: false }), call.cancelled()]);
    },

    async fetch({ workspace, url }: { workspace: WorkspaceRef; url: string }, call: Call) {
      const { status, body } = await host.fetch(workspace, url, call.signal);
      call.tell('status', status);
      await pipeline(body, call.stream('body'), { signal: call.signal });
    },
  };
}

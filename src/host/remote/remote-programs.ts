// The server's end of programs, terminals and previews that run on a runner.
import { PassThrough } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { z } from 'zod';
import type { Clock } from '@/common/clock';
import type { Environment } from '@/common/environment';
import { messageOf } from '@/domain/error';
import type { Command, HostProcess, HostServer, HostTerminal, HttpAnswer, Launch, WorkspaceRef } from '../host';
import { eventOf, onText } from '../link/call-events';
import { streamOf } from '../link/join-streams';
import { createGateway } from '../network/gateway';
import type { NetworkRules } from '../network/rules';
import { runCommand } from '../process/run-command';
import type { RemoteLaunch } from '../runner/program-operations';
import { launchForRunner, workspaceForRunner } from './for-runner';
import type { RunnerPool } from './runner-pool';
import { refusalSchema } from './server-operations';

const exitSchema = z.object({
  code: z.int().nullable(),
  testReports: z.object({ events: z.string().nullable(), pytestXml: z.string().nullable() }).optional(),
});

/** The tunnel from a container leads to providers alone. */
const NO_OTHER_HOST: NetworkRules = {
  read: async () => ({ network: 'list', allowedHosts: [] }),
  ask: async () => 'declined',
  refused() {},
};

type Placed<Program> = Program & { workspace: WorkspaceRef };

export class RemotePrograms {
  constructor(
    private readonly runners: RunnerPool,
    private readonly deps: { env: Environment; clock: Clock },
  ) {}

  async launch(launch: Placed<Launch>): Promise<HostProcess> {
    const { child, started } = await this.start(launch, {});
    await started;
    return child;
  }

  /** The server counts its time, and reads its output. It fails if its runner is lost, since nobody saw it end. */
  async run(command: Placed<Command>) {
    const { input, readsTests } = command;
    let exit: Promise<z.infer<typeof exitSchema>> | undefined;
    let cancel = () => {};
    const start = async (launch: Launch) => {
      const program = await this.start({ ...launch, workspace: command.workspace }, { readsTests });
      exit = program.exit;
      cancel = () => program.call.cancel();
      // Its input goes out right behind the request, but its time counts only once it has started.
      program.child.stdin.end(input);
      await program.started;
      return program.child;
    };
    const watched = { ...command, input: undefined, readsTests: false };
    const result = await runCommand(start, this.deps.clock, watched).finally(() => cancel());
    return { ...result, testReports: (await exit)?.testReports };
  }

  async serve(launch: Placed<Launch>): Promise<HostServer> {
    const { child, started, call, connection } = await this.start(launch, { serves: true });
    return {
      ...child,
      port: z.int().parse(await started),
      async connect() {
        const outgoing = connection.start('connect', { serverId: call.id });
        await eventOf(outgoing, 'connected');
        return streamOf(outgoing.call);
      },
    };
  }

  async terminal(launch: Placed<Launch>, onOutput: (text: string) => void): Promise<HostTerminal> {
    const connection = await this.runners.connectionTo(launch.workspace);
    const sent = launchForRunner(launch, launch.workspace, connection.facts, this.deps.env);
    const outgoing = connection.start('terminal', { launch: sent });
    const { call, result } = outgoing;
    const output = onText(call, 'output', onOutput);
    const started = eventOf(outgoing, 'started');
    connection.expect(started);
    await started;

    const drained = new Promise((resolve) => output.once('end', resolve));
    const exited = result
      .finally(() => {
        output.resume();
        return drained;
      })
      .catch((error) => onOutput(`\r\n${messageOf(error)}\r\n`));
    return {
      pty: {
        write: (text) => call.tell('input', text),
        resize: (columns, rows) => call.tell('resize', [columns, rows]),
        pause: () => call.signal.aborted || output.pause(),
        resume: () => output.resume(),
      },
      exited,
      end() {
        call.cancel();
        return exited;
      },
    };
  }

  async fetch(workspace: WorkspaceRef, url: string, signal: AbortSignal): Promise<HttpAnswer> {
    const connection = await this.runners.connectionTo(workspace);
    signal.throwIfAborted();
    const outgoing = connection.start('fetch', { workspace: workspaceForRunner(workspace), url });
    const { call, result } = outgoing;
    signal.addEventListener('abort', () => call.cancel(), { once: true, signal: call.signal });
    const status = await eventOf(outgoing, 'status').finally(() => signal.throwIfAborted());
    async function* body() {
      try {
        yield* call.stream('body');
        await result.finally(() => signal.throwIfAborted());
      } finally {
        call.cancel();
      }
    }
    return { status: z.int().parse(status), body: body() };
  }

  private async start(launch: Placed<Launch>, options: Pick<RemoteLaunch, 'serves' | 'readsTests'>) {
    const { workspace, providerKeys = [], onNetworkRefusal } = launch;
    const { env } = this.deps;
    const connection = await this.runners.connectionTo(workspace);
    const tunnelsProviders = workspace.placement?.kind === 'container' && providerKeys.length > 0;
    const sent = launchForRunner(launch, workspace, connection.facts, env);
    const outgoing = connection.start('launch', { launch: sent, ...options, tunnelsProviders });
    const { call, result } = outgoing;
    call.on('refused', (refusal) => onNetworkRefusal?.(refusalSchema.parse(refusal)));
    if (tunnelsProviders) {
      const gateway = createGateway({ rules: NO_OTHER_HOST, env, providerKeys });
      connection.rights.gateways.set(call.id, gateway.server);
      void call.cancelled().then(() => {
        connection.rights.gateways.delete(call.id);
        gateway.close();
      });
    }

    const [stdin, stdout, stderr] = [new PassThrough(), new PassThrough(), new PassThrough()];
    stdin.pipe(call.stream('stdio')).pipe(stdout, { end: false });
    call.stream('stderr').pipe(stderr, { end: false });
    const started = eventOf(outgoing, 'started');
    connection.expect(started);
    const exit = eventOf(outgoing, 'exited').then((told) => exitSchema.parse(told));
    const exited = exit.then(
      ({ code }) => code,
      async (error) => {
        // Why the runner went is the program's last word, which its caller must have read by the time it hears of the end.
        stderr.write(`\n${messageOf(error)}\n`);
        return nextTurn(null);
      },
    );
    call.stream('stderr').once('end', () => exited.then(() => stderr.end()));
    call.stream('stdio').once('end', () => stdout.end());

    const child: HostProcess = {
      stdin,
      stdout,
      stderr,
      exited,
      async end() {
        call.tell('end');
        connection.expect(exited);
        await exited;
        call.cancel();
        await result.catch(() => {});
      },
    };
    return { child, started, exit, call, connection };
  }
}

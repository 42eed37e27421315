import { resolve } from 'node:path';
import { Argument, type Command, Option } from 'commander';
import { type NetworkPolicy, networkPolicies } from '@/domain/sandbox';
import type { SandboxSettingsInput } from '@/domain/sandbox-input';
import { type Api, callServer } from './client';
import {
  describeHosts,
  describeMounts,
  describeNetwork,
  describeStatus,
  describeSwitchedOff,
  describeSwitchedOn,
} from './sandbox-output';

/** The server expands `~` itself, for a shell that did not. */
const absolute = (path: string) => (path === '' || /^~(\/|$)/.test(path) ? path : resolve(path));

async function saveAndRead(api: Api, changes: SandboxSettingsInput) {
  await api.sandbox.save.mutate(changes);
  return api.sandbox.status.query();
}

function addSwitchCommands(sandbox: Command) {
  sandbox
    .command('status')
    .description('show whether a sandbox can start here, its settings, and what it has refused')
    .action((_options, command) => callServer(command, (api) => api.sandbox.status.query(), describeStatus));

  sandbox
    .command('on')
    .description('sandbox the workspaces that are made from now on')
    .addOption(new Option('--without-asking', 'grant sandboxed agents’ permission requests').conflicts('asking'))
    .option('--asking', 'put their permission requests to a person again')
    .action(({ withoutAsking, asking }: { withoutAsking?: true; asking?: true }, command) =>
      callServer(
        command,
        (api) => saveAndRead(api, { isOn: true, worksWithoutAsking: asking ? false : withoutAsking }),
        describeSwitchedOn,
      ),
    );

  sandbox
    .command('off')
    .description('make new workspaces without a sandbox')
    .action((_options, command) =>
      callServer(command, (api) => saveAndRead(api, { isOn: false }), describeSwitchedOff),
    );
}

function addAccessCommands(sandbox: Command) {
  sandbox
    .command('network')
    .addArgument(new Argument('<policy>').choices(networkPolicies))
    .description('reach every public address, ask an owner for each new host, or reach only the allowed hosts')
    .action((network: NetworkPolicy, _options, command) =>
      callServer(command, (api) => api.sandbox.save.mutate({ network }), describeNetwork),
    );

  const hostCommands = {
    allow: 'admit HOST, on ports 80 and 443, or HOST:PORT',
    disallow: 'take a host off the allowed ones',
  };
  for (const name of ['allow', 'disallow'] as const) {
    sandbox
      .command(`${name} <host>`)
      .description(hostCommands[name])
      .action((host: string, _options, command) =>
        callServer(command, (api) => api.sandbox[name].mutate({ host }), describeHosts),
      );
  }

  const mountCommands = {
    mount: 'let every sandbox read a file or folder of the server',
    unmount: 'take a mount away',
  };
  for (const name of ['mount', 'unmount'] as const) {
    sandbox
      .command(`${name} <path>`)
      .description(mountCommands[name])
      .action((path: string, _options, command) =>
        callServer(command, (api) => api.sandbox[name].mutate({ path: absolute(path) }), describeMounts),
      );
  }
}

export function addSandboxCommands(program: Command) {
  const sandbox = program.command('sandbox').description('confine a project’s agents, checks and terminals');
  addSwitchCommands(sandbox);
  addAccessCommands(sandbox);
}

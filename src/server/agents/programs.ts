import { delimiter, join } from 'node:path';
import { join as commandLine } from 'shlex';
import which from 'which';
import { childEnvironment, type Environment } from '@/common/environment';
import { installation } from '@/common/installation';
import type { AgentKind, BuiltInKind } from '@/domain/agent';
import type { WorkspaceRef } from '@/host/host';
import type { DataFolder } from '../data-folder';
import { builtInOf, catalogue } from './catalogue';

interface Profile {
  kind: AgentKind;
  argv: string[] | null;
  envNames: string[];
}

/** Finds the program behind a profile: our own install first, then the server's PATH. */
export class Programs {
  constructor(
    private readonly folder: Pick<DataFolder, 'agents' | 'demo'>,
    private readonly serverEnvironment: Environment,
  ) {}

  installFolder(kind: AgentKind) {
    return join(this.folder.agents, kind);
  }

  /** The profile's command line, and where its program is, or null if nowhere. */
  locate({ kind, argv }: Profile, where: Pick<WorkspaceRef, 'sandboxed' | 'placement'> = { sandboxed: false }) {
    // Without that argument, the demo agent keeps its conversations under HOME.
    const demo = [
      process.execPath,
      installation.demoAgent,
      ...(where.sandboxed || where.placement ? [] : [join(this.folder.demo, 'conversations')]),
    ];
    const [name = '', ...args] = argv ?? builtInOf(kind)?.argv ?? demo;
    // A runner looks for it on its own PATH.
    if (where.placement) return { name, args, program: name };
    const path = [join(this.installFolder(kind), 'node_modules/.bin'), this.serverEnvironment.PATH].join(delimiter);
    return { name, args, program: which.sync(name, { path, nothrow: true }) };
  }

  variableNames({ kind, envNames }: Omit<Profile, 'argv'>) {
    return [...(builtInOf(kind)?.variables ?? []), ...envNames];
  }

  environment(profile: Omit<Profile, 'argv'>) {
    const { settings } = builtInOf(profile.kind) ?? {};
    return { ...settings, ...childEnvironment(this.serverEnvironment, this.variableNames(profile)) };
  }

  /** Null if the agent is not installed. It gets none of its own variables, which could stand in for a sign-in. */
  sandboxedSignIn(kind: BuiltInKind) {
    const { signIn, signInByCode, settings } = catalogue[kind];
    const { program } = this.locate({ kind, argv: null, envNames: [] });
    if (!program) return null;
    return {
      argv: [program, ...(signInByCode?.args ?? signIn)],
      env: { ...childEnvironment(this.serverEnvironment), ...settings, ...signInByCode?.env },
    };
  }

  signInCommand(profile: Profile) {
    const builtIn = builtInOf(profile.kind);
    if (!builtIn) return null;
    const { name, program } = this.locate({ ...profile, argv: null });
    return commandLine([program ?? name, ...builtIn.signIn]);
  }
}

import type { Duplex, Readable, Writable } from 'node:stream';
import type { Environment } from '@/common/environment';
import type { BuiltInKind } from '@/domain/agent';
import type { LocalApi } from '@/domain/local-api';
import type { Phrase } from '@/domain/phrase';
import type { Variable } from '@/domain/repository-variables';
import type { NetworkRefusal } from '@/domain/sandbox';
import type { AccountRef } from '../accounts/accounts';
import type { WorkspaceRef } from '../host';
import type { ProviderKey } from '../network/provider-keys';

export interface Launch {
  projectId: string;
  /** Where it runs, confined if that is sandboxed. Null only for a program that reads no workspace's files. */
  workspace: WorkspaceRef | null;
  /** An agent's program is made readable in its sandbox. A check gets no package cache that others write. */
  purpose: 'agent' | 'check' | 'terminal' | 'other';
  argv: string[];
  cwd: string;
  env: Environment;
  /** On a runner, the program also gets the runner's variables of these names, unless `env` has them. */
  variableNames?: string[];
  /** The server's own address, and the one token with which a sandboxed program may call it. */
  tools?: LocalApi;
  /** Files outside the workspace that a sandboxed program may read. */
  readable?: string[];
  /** Files outside the workspace that a sandboxed program may write. It finds them in a folder of their own. */
  reportFiles?: string[];
  /** For a built-in agent in a sandbox, which finds no other sign-in there than that of `account`. */
  agentKind?: BuiltInKind;
  account?: AccountRef;
  /** Keys that are added, outside the sandbox, to the program's requests. */
  providerKeys?: ProviderKey[];
  onNetworkRefusal?(refusal: NetworkRefusal): void;
}

export interface HostProcess {
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  /** Settles once the program and its children are gone, with its exit code, or null if nobody saw one. */
  exited: Promise<number | null>;
  end(): Promise<void>;
}

export interface HostServer extends HostProcess {
  /** As the program knows it. It means nothing on the server's own machine. */
  port: number;
  /** A byte stream to that port, and to no other. Fails while nothing listens there. */
  connect(): Promise<Duplex>;
}

export interface HostTerminal {
  pty: {
    write(text: string): void;
    resize(columns: number, rows: number): void;
    pause(): void;
    resume(): void;
  };
  exited: Promise<void>;
  end(): Promise<void>;
}

export interface Command extends Launch {
  seconds: number;
  input?: string;
  /** Added to `env`. The secret ones are masked in the output. */
  variables?: Variable[];
  signal?: AbortSignal;
  onOutput?(text: string): void;
  onStandardOutput?(text: string): void;
  /** Has the test runners that it starts report each test. */
  readsTests?: boolean;
}

/** What test runners wrote beside their output, with no secret masked. Each is null if it was too large. */
export interface TestReports {
  /** Lines of JSON, each a `TestEvent`. */
  events: string | null;
  /** The JUnit report of a pytest that did not find its probe. Mostly empty. */
  pytestXml: string | null;
}

export interface CommandResult {
  ok: boolean;
  code: number | null;
  timedOut: boolean;
  /** The end of what it printed. */
  output: string;
  /** How it ended, as a sentence. */
  ending: Phrase;
  /** Set if the command `readsTests`. */
  testReports?: TestReports;
}

export interface HttpAnswer {
  status: number;
  body: AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

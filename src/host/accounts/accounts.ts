import type { Environment } from '@/common/environment';
import type { BuiltInKind } from '@/domain/agent';
import type { LogProblem } from '@/domain/observed';
import type { HostTerminal, WorkspaceRef } from '../host';

/** One sign-in to one kind of agent, for use in a project's sandboxes. */
export interface AccountRef {
  projectId: string;
  /** Null for the project's own account. */
  userId: string | null;
  kind: BuiltInKind;
}

/** What sandboxed agents have in place of the server's home folder: sign-ins, API keys and logs. */
export interface Accounts {
  isSignedIn(account: AccountRef): Promise<boolean>;
  /** Runs an agent's sign-in command in a sandbox of its own, and keeps the sign-in that it makes. */
  signIn(
    account: AccountRef,
    program: { argv: string[]; env: Environment },
    onOutput: (text: string) => void,
  ): Promise<HostTerminal>;
  /** Deletes the sign-in, and ends the programs that use it. */
  signOut(account: AccountRef): Promise<void>;
  /** Lends a sandboxed workspace with nothing in it. */
  inEmptySandbox<Result>(projectId: string, work: (workspace: WorkspaceRef) => Promise<Result>): Promise<Result>;
  /** The base URL under which a sandboxed program reaches one of its launch's `providerKeys`. */
  providerUrl(name: string): string;
  /** Brings up to date a copy of each workspace's logs, laid out as a home folder, that no sandbox can write. */
  collectLogs(
    workspaces: Pick<WorkspaceRef, 'id' | 'placement'>[],
  ): Promise<{ homes: string[]; problems: LogProblem[] }>;
}

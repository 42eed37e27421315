import type { BuiltInKind } from './agent';
import type { TerminalFrame } from './workspace';

export interface SignInMethod {
  id: string;
  name: string;
  description: string | null;
  /** A command in a terminal, or something that the agent does itself. */
  type: 'terminal' | 'agent';
}

/** Both are the agent's words. */
export interface SignInLink {
  message: string;
  url: string;
}

export interface SignInProgress {
  type: 'progress';
  link: SignInLink | null;
  outcome: { isSignedIn: true } | { isSignedIn: false; cause: string } | null;
}

export type SignInFrame = TerminalFrame | SignInProgress;

/** What a sandboxed agent that this person starts would use. */
export type AccessSource = 'own_account' | 'project_account' | 'api_key' | 'none';

/** How one profile reaches its model from a sandbox, as one person sees it. */
export interface AgentAccess {
  id: string;
  name: string;
  source: AccessSource;
  /** Null for an agent that Taskproof cannot sign in to. The profiles of one kind share their accounts. */
  accounts: { kind: BuiltInKind; isInstalled: boolean; me: boolean; project: boolean } | null;
  /** The server's variables whose keys stay outside the sandbox. */
  withheldKeys: string[];
  /** Variables that look secret, and enter the sandbox as they are. */
  exposedVariables: string[];
}

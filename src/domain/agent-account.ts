import { z } from 'zod';
import { type BuiltInKind, builtInKinds } from './agent';
import { identifier, requiredText } from './fields';
import type { TerminalFrame } from './workspace';
import { terminalInput } from './workspace-input';

export const accountAddress = z.object({
  kind: z.enum(builtInKinds),
  holder: z.enum(['me', 'project']),
});
export type AccountAddress = z.infer<typeof accountAddress>;

/** The sign-in that a profile uses outside a sandbox. It is the server's, and so shared by all its projects. */
const serverAccount = z.object({ holder: z.literal('server'), agentId: identifier });

const eitherAccount = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.discriminatedUnion('holder', [accountAddress.extend(shape), serverAccount.extend(shape)]);

export const signInAddress = eitherAccount({});
export type SignInAddress = z.infer<typeof signInAddress>;

export const startSignInInput = z.discriminatedUnion('holder', [
  accountAddress,
  serverAccount.extend({ methodId: requiredText(200) }),
]);
export type StartSignInInput = z.infer<typeof startSignInInput>;

export const signInKeysInput = eitherAccount(terminalInput.pick({ data: true, size: true }).shape);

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

import { z } from 'zod';
import { type BuiltInKind, builtInKinds } from './agent';
import { terminalInput } from './workspace-input';

export const accountAddress = z.object({
  kind: z.enum(builtInKinds),
  holder: z.enum(['me', 'project']),
});
export type AccountAddress = z.infer<typeof accountAddress>;

export const signInKeysInput = accountAddress.extend(terminalInput.pick({ data: true, size: true }).shape);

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

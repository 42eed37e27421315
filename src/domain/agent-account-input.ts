import { z } from 'zod';
import { builtInKinds } from './agent';
import { identifier, requiredText } from './fields';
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

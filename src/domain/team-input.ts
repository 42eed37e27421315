import { z } from 'zod';
import { roles } from './access';
import { identifier, requiredText, text } from './fields';
import { because } from './input-problems';
import { limits } from './limits';
import { phrase } from './phrase';

const role = z.enum(roles);

export const reference = z.object({ id: identifier });
export const projectNameInput = z.object({ name: requiredText(limits.nameCharacters) });
export const whoAmIInput = z
  .object({ taskId: text(200).optional(), workflowId: text(200).optional(), projectId: text(200).optional() })
  .default({});
export type WhoAmIInput = z.infer<typeof whoAmIInput>;

export const inviteInput = z.object({ role, note: text(limits.nameCharacters).default('') });
export type InviteInput = z.infer<typeof inviteInput>;

/** A person's id or email. */
export const personReference = z.object({ person: requiredText(254) });
export const setRoleInput = personReference.extend({ role });

const key = (bytes: number) =>
  z.base64url().length(Math.ceil((bytes * 4) / 3), because(phrase`must be ${bytes} bytes in base64url`));

export const pushSubscriptionInput = z.object({
  endpoint: text(2000).pipe(z.url()),
  keys: z.object({ p256dh: key(65), auth: key(16) }),
  locale: identifier,
});
export type PushSubscriptionInput = z.infer<typeof pushSubscriptionInput>;

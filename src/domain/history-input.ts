import { z } from 'zod';
import { identifier, requestKey, requiredText } from './fields';
import { limits } from './limits';
import { chatAddress } from './session-input';

/** A message, by its position in its chat. */
export const messageAddress = chatAddress.extend({ position: z.int32().min(1) });
export type MessageAddress = z.infer<typeof messageAddress>;

export const resendInput = messageAddress.extend({
  text: requiredText(limits.promptCharacters),
  /** Go on with the files as they are now, and not as they were at the message. */
  keepFiles: z.boolean().default(false),
  requestKey,
});
export type ResendInput = z.infer<typeof resendInput>;

/** Without a `position`, the fork takes the whole chat. */
export const forkInput = resendInput.extend({
  position: messageAddress.shape.position.optional(),
  title: requiredText(limits.titleCharacters).optional(),
});
export type ForkInput = z.infer<typeof forkInput>;

/** `path` is as an agent wrote it. */
export const locateFileInput = z.object({ taskId: identifier, path: requiredText(4096) });
export type LocateFileInput = z.infer<typeof locateFileInput>;

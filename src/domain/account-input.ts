import { z } from 'zod';
import { requiredText, text } from './fields';
import { because } from './input-problems';
import { phrase } from './phrase';

const email = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .pipe(z.email(because(phrase`is not an email address`)));
const name = requiredText(100);
const newPassword = text(1000).pipe(z.string().min(10, because(phrase`must have at least 10 characters`)));

export const signInInput = z.object({ email, password: text(1000) });
export type SignInInput = z.infer<typeof signInInput>;

export const linkInput = z.object({ token: text(200) });

const newAccount = z.object({ name, email, password: newPassword });
export type NewAccount = z.infer<typeof newAccount>;

export const claimInput = linkInput.extend(newAccount.shape);
export type ClaimInput = z.infer<typeof claimInput>;

/** Without `account`, whoever is signed in joins. */
export const joinInput = linkInput.extend({ account: newAccount.optional() });
export type JoinInput = z.infer<typeof joinInput>;

export const recoverInput = linkInput.extend({ password: newPassword });
export type RecoverInput = z.infer<typeof recoverInput>;

export const recoveryLinkInput = z.object({ email: email.optional() });
export const renameInput = z.object({ name });

export const changePasswordInput = z.object({ current: text(1000), password: newPassword });
export type ChangePasswordInput = z.infer<typeof changePasswordInput>;

import { z } from 'zod';
import { requiredText, text } from './fields';

const email = z.string().trim().toLowerCase().max(254).pipe(z.email('is not an email address'));

export const signInInput = z.object({ email, password: text(1000) });
export type SignInInput = z.infer<typeof signInInput>;

export const claimInput = z.object({
  token: text(200),
  name: requiredText(100),
  email,
  password: text(1000).pipe(z.string().min(10, 'must have at least 10 characters')),
});
export type ClaimInput = z.infer<typeof claimInput>;

import { createHash, randomBytes } from 'node:crypto';

export const newSecret = () => randomBytes(32).toString('base64url');

/** For random secrets and fingerprints of input. Passwords need the slow hash in team/password.ts. */
export const digest = (value: string) => createHash('sha256').update(value).digest('hex');

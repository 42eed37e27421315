import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';

const COST = { N: 2 ** 15, r: 8, p: 3, maxmem: 64 * 1024 * 1024 };

const derive = (password: string, salt: string) =>
  new Promise<Buffer>((resolve, reject) =>
    scrypt(password.normalize('NFKC'), salt, 32, COST, (error, key) => (error ? reject(error) : resolve(key))),
  );

export async function hashPassword(password: string) {
  const salt = randomBytes(16).toString('hex');
  return `scrypt:${salt}:${(await derive(password, salt)).toString('hex')}`;
}

/** Takes as long without a hash as with one, so the reply's timing does not tell who has an account. */
export async function passwordMatches(password: string, hash: string | null | undefined) {
  const [, salt = '', expected] = hash?.split(':') ?? [];
  const key = await derive(password, salt);
  return expected !== undefined && timingSafeEqual(key, Buffer.from(expected, 'hex'));
}

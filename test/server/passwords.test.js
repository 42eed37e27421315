import { scryptSync } from 'node:crypto';
import { expect } from 'vitest';
import { limits } from '@/domain/limits';
import { hashPassword, passwordMatches } from '@/server/team/password';
import { PasswordAttempts } from '@/server/team/password-attempts';
import { ManualClock } from '../support/clock.js';
import { TestServer, test } from '../support/harness.js';
import { accountOf, claimOwner, errorOf, post } from '../support/team.js';

const times = (count, make) => Promise.all(Array.from({ length: count }, (_, index) => make(index)));

test('a hash records its cost, and is checked at that cost', async () => {
  expect(await hashPassword('a password')).toMatch(/^scrypt:\w+:\w+:32768:8:3$/);
  const cheap = `scrypt:salt:${scryptSync('a password', 'salt', 32, { N: 16, r: 2, p: 1 }).toString('hex')}:16:2:1`;
  expect([await passwordMatches('a password', cheap), await passwordMatches('another', cheap)]).toEqual([true, false]);
});

test('a guesser behind the proxy shuts out only itself, and has a short queue', async ({ scratch }) => {
  const server = await TestServer.start(scratch, { publicUrl: new URL('https://tasks.example.com') });
  await claimOwner(server);
  const from = (address) => ({ 'x-forwarded-for': `made up, ${address}` });
  const guess = () => post(server, '/auth/sign-in', { ...accountOf('Owner'), password: 'wrong' }, from('192.0.2.1'));

  const codes = await times(limits.signInsAtOnce * 3, async () => (await errorOf(guess())).code);
  expect(codes.filter((code) => code === 'unauthorized')).toHaveLength(limits.wrongPasswords);
  expect(codes).toContain('unavailable');
  expect((await errorOf(guess())).code).toBe('forbidden');
  expect((await post(server, '/auth/sign-in', accountOf('Owner'), from('192.0.2.2'))).status).toBe(200);
});

test('a guesser with many addresses is stopped too, until the window ends', () => {
  const clock = new ManualClock(0);
  const attempts = new PasswordAttempts(clock);
  for (let address = 0; address < limits.wrongPasswordsFromAll; address++)
    attempts.admit('a@example.com', `${address}`);
  expect(() => attempts.admit('a@example.com', 'new')).toThrow('Too many wrong passwords');
  expect(() => attempts.admit('b@example.com', 'new')).not.toThrow();
  clock.set(limits.passwordWindowMinutes * 60_000);
  expect(() => attempts.admit('a@example.com', 'new')).not.toThrow();
});

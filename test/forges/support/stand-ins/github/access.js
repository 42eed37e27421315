import { fail, notFound } from './errors.js';

const HOURLY_LIMIT = 5000;
const HOUR_MS = 3_600_000;

/** A Hono middleware: it finds whose token it is, and counts the request against their hour. A 304 is free. */
export function authenticate(forge) {
  const windows = new Map();
  return async (context, next) => {
    const [, token] = context.req.header('authorization')?.match(/^(?:token|bearer) (.+)/i) ?? [];
    const user = forge.userWithToken(token) ?? fail(401, token ? 'Bad credentials' : 'Requires authentication');
    context.set('user', user);

    const resource = context.req.path.match(/^\/api\/(?:v3\/)?(graphql|search)/)?.[1] ?? 'core';
    const key = `${user.id} ${resource}`;
    if (!(windows.get(key)?.endsAt > forge.now())) windows.set(key, { used: 0, endsAt: forge.now() + HOUR_MS });
    const window = windows.get(key);
    const headers = () => ({
      ...(!user.isFineGrained && { 'x-oauth-scopes': user.scopes.join(', ') }),
      'x-ratelimit-limit': String(HOURLY_LIMIT),
      'x-ratelimit-used': String(window.used),
      'x-ratelimit-remaining': String(Math.max(0, HOURLY_LIMIT - window.used)),
      'x-ratelimit-reset': String(Math.ceil(window.endsAt / 1000)),
      'x-ratelimit-resource': resource,
    });
    if (window.used >= HOURLY_LIMIT) fail(403, `API rate limit exceeded for user ID ${user.id}.`, headers());
    await next();
    if (context.res.status !== 304) window.used++;
    for (const [name, value] of Object.entries(headers())) context.header(name, value);
  };
}

export const canSee = (user, repository) =>
  repository.canRead(user) && (!repository.isPrivate || user.scopes.includes('repo'));

export const hasRepositoryScope = (scopes) => scopes.includes('repo') || scopes.includes('public_repo');

/** GitHub answers 404, not 403, for what a token may not see or change. */
export function repositoryOf(context) {
  const { owner, repo } = context.req.param();
  const user = context.get('user');
  const repository = context.get('forge').repositoryAt(`${owner}/${repo}`);
  if (!repository || !canSee(user, repository)) notFound();
  if (context.req.method !== 'GET' && !hasRepositoryScope(user.scopes)) notFound();
  return repository;
}

export function writableRepositoryOf(context) {
  const repository = repositoryOf(context);
  return repository.canWrite(context.get('user')) ? repository : notFound();
}

export const pullOf = (context) => repositoryOf(context).pull(context.req.param('number')) ?? notFound();

export const issueOf = (context) => repositoryOf(context).issue(context.req.param('number')) ?? pullOf(context);

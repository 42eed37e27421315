import { refuse } from '../refusal.js';

export const fail = (status, message) => refuse(status, { message });
export const notFound = (what) => fail(404, what ? `404 ${what} Not Found` : '404 Not found');
export const forbidden = () => fail(403, '403 Forbidden');

/** A Hono middleware that finds whose token it is, and holds it to its scopes. */
export function authenticate(context, next) {
  const user = context.get('forge').userWithToken(context.req.header('private-token')) ?? fail(401, '401 Unauthorized');
  context.set('user', user);
  const enough = context.req.method === 'GET' ? ['api', 'read_api'] : ['api'];
  if (!enough.some((scope) => user.scopes.includes(scope))) {
    const error_description = 'The request requires higher privileges than provided by the access token.';
    refuse(403, { error: 'insufficient_scope', error_description, scope: enough.join(' ') });
  }
  return next();
}

/** A project is named by its id, or by its path with each slash encoded. */
export function projectNamed({ forge, user }, name) {
  const project = forge.repositoryAt(String(name)) ?? forge.repositories.find(({ id }) => String(id) === String(name));
  return project?.canRead(user) ? project : notFound('Project');
}

export const projectOf = (context) => projectNamed(context.var, context.req.param('project'));
export const issueOf = (context) => projectOf(context).issue(context.req.param('iid')) ?? notFound();
export const pullOf = (context) => projectOf(context).pull(context.req.param('iid')) ?? notFound();

import { Hono } from 'hono';
import { pageOf } from '../paging.js';
import { canSee, repositoryOf } from './access.js';
import { fail } from './errors.js';
import * as replies from './replies.js';

export const repositoryRoutes = new Hono()
  .get('/user', (context) => context.json(replies.profile(context.get('forge'), context.get('user'))))

  .get('/user/repos', (context) => {
    const { forge, user } = context.var;
    const own = forge.repositories.filter((repository) => repository.canWrite(user) && canSee(user, repository));
    return context.json(pageOf(context, own.toReversed(), 30).map(replies.repository));
  })

  .get('/repos/:owner/:repo', (context) =>
    context.json(replies.fullRepository(repositoryOf(context), context.get('user'))),
  )

  .get('/repos/:owner/:repo/collaborators/:login/permission', (context) => {
    const { forge, user } = context.var;
    const repository = repositoryOf(context);
    if (!repository.canWrite(user)) fail(403, 'Must have push access to view collaborator permission.');
    const login = context.req.param('login');
    const subject = forge.userNamed(login) ?? fail(404, `${login} is not a user`);
    const lesser = repository.canRead(subject) ? 'read' : 'none';
    const permission = repository.canWrite(subject) ? 'write' : lesser;
    const role = { role_name: permission };
    return context.json({ permission, ...role, user: { ...replies.user(forge, subject), ...role } });
  });

import { Hono } from 'hono';
import { notFound, projectOf } from './access.js';
import { replyWithPage } from './paging.js';
import * as replies from './replies.js';

const DEVELOPER = 30;

export const projectRoutes = new Hono()
  .get('/user', (context) => context.json(replies.user(context.get('forge'), context.get('user'))))

  .get('/personal_access_tokens/self', (context) => context.json(replies.token(context.get('user'))))

  .get('/users', (context) => {
    const { forge } = context.var;
    const named = forge.userNamed(context.req.query('username'));
    return replyWithPage(context, named ? [named] : [], (user) => replies.user(forge, user));
  })

  .get('/projects', (context) => {
    const { forge, user } = context.var;
    const { membership, search = '', search_namespaces } = context.req.query();
    const projects = forge.repositories
      .filter((project) => (membership === 'true' ? project.canWrite(user) : project.canRead(user)))
      .filter(({ path, name }) =>
        (search_namespaces === 'true' ? path : name).toLowerCase().includes(search.toLowerCase()),
      );
    return replyWithPage(context, projects.toReversed(), replies.project);
  })

  .get('/projects/:project', (context) => context.json(replies.project(projectOf(context))))

  // Everyone is a member by way of a group here, and so is not found without `all`.
  .get('/projects/:project/members/all/:id', (context) => {
    const member =
      [...projectOf(context).writers].find(({ id }) => String(id) === context.req.param('id')) ?? notFound();
    return context.json({ ...replies.user(context.get('forge'), member), access_level: DEVELOPER, expires_at: null });
  });

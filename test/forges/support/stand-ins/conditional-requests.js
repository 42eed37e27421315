import { createHash } from 'node:crypto';

/** A Hono middleware. As on both forges, an ETag covers the body and none of the headers. */
export async function conditionalRequests(context, next) {
  await next();
  if (context.req.method !== 'GET' || context.res.status !== 200) return;
  const body = await context.res.clone().text();
  const etag = `W/"${createHash('sha256').update(body).digest('hex')}"`;
  if (context.req.header('if-none-match') === etag) context.res = new Response(null, { status: 304 });
  context.header('etag', etag);
}

import { pageOf } from '../paging.js';

/** One page as a reply, with the headers that GitLab adds to `Link`. */
export function replyWithPage(context, items, toReply) {
  const page = pageOf(context, items, 20);
  const number = Number(context.req.query('page') ?? 1);
  const hasNext = page.length > 0 && page.at(-1) !== items.at(-1);
  return context.json(
    page.map((item) => toReply(item)),
    200,
    { 'x-page': String(number), 'x-next-page': hasNext ? String(number + 1) : '', 'x-total': String(items.length) },
  );
}

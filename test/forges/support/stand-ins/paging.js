/** One page of a list, by the query's `page` and `per_page`. It sets the `Link` header that both forges use. */
export function pageOf(context, items, defaultSize) {
  const size = Math.min(Number(context.req.query('per_page') ?? defaultSize), context.get('forge').maxPageSize);
  const page = Number(context.req.query('page') ?? 1);
  const last = Math.max(1, Math.ceil(items.length / size));
  const { pathname, search } = new URL(context.req.url);
  const link = (relation, number) => {
    const url = new URL(pathname + search, context.get('forge').url);
    url.searchParams.set('page', number);
    return `<${url}>; rel="${relation}"`;
  };
  const links = [
    ...(page > 1 ? [link('prev', page - 1), link('first', 1)] : []),
    ...(page < last ? [link('next', page + 1), link('last', last)] : []),
  ];
  if (links.length > 0) context.header('link', links.join(', '));
  return items.slice((page - 1) * size, page * size);
}

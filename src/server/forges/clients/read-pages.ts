// Paging for GitHub and GitLab, which both count pages from 1 and allow 100 items on each.

const PAGE_SIZE = 100;

interface OctokitReply<Data> {
  data: Data;
  headers: { link?: string };
}

interface GitbeakerReply<Data> {
  data: Data;
  paginationInfo: { next: number | null };
}

type Reply<Item> = OctokitReply<Item[]> | GitbeakerReply<Item[]>;
type ReadPage<Item> = (paging: { page: number; per_page: number }) => Promise<Reply<Item>>;

const namesNextPage = (reply: Reply<unknown>) =>
  'headers' in reply ? reply.headers.link?.includes('rel="next"') : reply.paginationInfo.next !== null;

/** For the replies that have their list in a field. */
export const listIn =
  <Field extends string>(field: Field) =>
  <Data extends Record<Field, unknown>>({ data, headers }: OctokitReply<Data>) => ({ data: data[field], headers });

interface Selection<Item> {
  pageSize?: number;
  /** Others are passed over. */
  keeps?: (item: Item) => boolean;
  /** The list ends before the first such item. */
  endsAt?: (item: Item) => boolean;
  limit?: number;
}

/**
 * It asks on after a full page even without a link to the next. An ETag covers only the body, so a full page stays
 * "not modified" when another comes to follow it, and GitHub does not promise a link with that answer.
 */
export async function readPages<Item extends { id: number | bigint | string }>(
  readPage: ReadPage<Item>,
  { pageSize = PAGE_SIZE, keeps = () => true, endsAt = () => false, limit = Infinity }: Selection<Item> = {},
) {
  const seen = new Set<Item['id']>();
  const kept: Item[] = [];
  for (let page = 1; ; page++) {
    const reply = await readPage({ page, per_page: pageSize });
    // One that changes between two requests pushes another onto the next page, where it comes again.
    const unseen = reply.data.filter(({ id }) => !seen.has(id));
    for (const item of unseen) {
      if (kept.length >= limit || endsAt(item)) return kept;
      seen.add(item.id);
      if (keeps(item)) kept.push(item);
    }
    const mayHaveMore = reply.data.length >= pageSize || namesNextPage(reply);
    if (kept.length >= limit || !mayHaveMore || unseen.length === 0) return kept;
  }
}

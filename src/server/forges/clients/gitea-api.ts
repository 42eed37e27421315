import { giteaApi, type HttpResponse } from 'gitea-js';
import { z } from 'zod';
import { phrase } from '@/domain/phrase';
import { ForgeError } from '../forge-error';
import type { ForgeConnection } from './connection';
import { createForgeFetch } from './forge-fetch';

/** Gitea's own maximum, unless its administrator has set a lower one. */
const PAGE_SIZE = 50;

const totalShape = z.object({ total_count: z.number() });

export type GiteaApi = ReturnType<typeof giteaApi>;

type Reply = HttpResponse<unknown>;
type PageRequest = (paging: { page: number; limit: number }) => Promise<Reply>;

export const connectToGitea = (connection: ForgeConnection): GiteaApi =>
  giteaApi(connection.url, { token: connection.token, customFetch: createForgeFetch(connection) });

/** The owner and the name, fit for an address: gitea-js puts them there as they are. */
export function ownerAndName(path: string): [string, string] {
  const [owner, name, ...rest] = path.split('/');
  if (!owner || !name || rest.length > 0 || [owner, name].some((part) => /^\.\.?$/.test(part)))
    throw new ForgeError('not_found', phrase`"${path}" does not name a repository, as owner/name does.`);
  return [encodeURIComponent(owner), encodeURIComponent(name)];
}

export const read = async <Value>(shape: z.ZodType<Value>, reply: Promise<Reply>) => shape.parse((await reply).data);

/** Page by page. Several of Gitea's lists have no link to the next page, but each has a total. */
export async function* pages<Item>(shape: z.ZodType<Item[]>, request: PageRequest, size = PAGE_SIZE) {
  let seen = 0;
  for (let page = 1; ; page++) {
    const { data, headers } = await request({ page, limit: Math.min(size, PAGE_SIZE) });
    const items = shape.parse(data);
    seen += items.length;
    const total = headers.get('x-total-count') ?? totalShape.safeParse(data).data?.total_count;
    const hasMore = items.length > 0 && seen < Number(total);
    yield { items, hasMore };
    if (!hasMore) return;
  }
}

export async function readAll<Item>(shape: z.ZodType<Item[]>, request: PageRequest, limit = Infinity) {
  const all: Item[] = [];
  for await (const { items } of pages(shape, request, limit)) {
    all.push(...items);
    if (all.length >= limit) break;
  }
  return all.slice(0, limit);
}

/** `fallback` if the request fails in one of those ways. */
export async function orElse<Value, Fallback>(
  request: Promise<Value>,
  failures: ForgeError['failure'][],
  fallback: Fallback,
) {
  try {
    return await request;
  } catch (error) {
    if (error instanceof ForgeError && failures.includes(error.failure)) return fallback;
    throw error;
  }
}

/** Null if the token may not see it. */
export const ifShown = <Value>(request: Promise<Value>) => orElse(request, ['scope', 'not_found'], null);

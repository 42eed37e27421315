import { z } from 'zod';
import { pageSize, requiredText } from './fields';
import { because } from './input-problems';
import { phrase } from './phrase';
import { LONGEST_QUERY, SEARCH_PAGE } from './search';

export const searchInput = z.object({
  query: requiredText(LONGEST_QUERY),
  cursor: z
    .string()
    .regex(/^\d{1,15}:\d{1,10}:[\w.-]{1,100}$/, because(phrase`must be the "next" of an earlier page`))
    .optional(),
  limit: pageSize(SEARCH_PAGE),
});
export type SearchInput = z.infer<typeof searchInput>;

/** One page, from a query that asked for `limit + 1` rows: the extra one tells whether another page follows. */
export const pageOf = <Item>(found: Item[], { offset, limit }: { offset: number; limit: number }) => ({
  items: found.slice(0, limit),
  next: found.length > limit ? offset + limit : null,
});

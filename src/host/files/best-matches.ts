import { basename } from 'node:path';

/** A file whose name starts with the query comes before one that only holds it, and a short path before a long one. */
export function bestMatches<Group extends { prefix: string; paths: string[] }>(
  groups: Group[],
  query: string,
  limit: number,
) {
  const wanted = query.toLowerCase();
  const found = [];
  for (const group of groups) {
    for (const path of group.paths) {
      const lowered = (group.prefix + path).toLowerCase();
      if (!lowered.includes(wanted)) continue;
      found.push({ group, path, rank: (basename(lowered).startsWith(wanted) ? 0 : 1000) + path.length });
    }
  }
  return found.sort((a, b) => a.rank - b.rank).slice(0, limit);
}

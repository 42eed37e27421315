import { createHash } from 'node:crypto';

export const seed = process.env.SEED ?? '1';

/** Each name has a series of its own, so what one actor draws does not depend on how far the others have got. */
export function randomFor(name) {
  let draws = 0;
  const below = (limit) => createHash('sha256').update(`${seed} ${name} ${draws++}`).digest().readUInt32BE() % limit;
  return { below, pick: (items) => items[below(items.length)] };
}

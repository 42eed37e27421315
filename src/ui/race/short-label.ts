import type { Entrant, Race } from '@/domain/race';

/** What the server puts between an agent's name and each of its settings. */
const SEPARATOR = ' · ';

/** For a narrow place, which would cut a label's end off: the label without the parts that begin every entrant's. */
export function shortLabel({ entrants }: Pick<Race, 'entrants'>, { label }: Entrant) {
  const parts = label.split(SEPARATOR);
  const isShared = (count: number) => {
    const start = parts.slice(0, count).join(SEPARATOR) + SEPARATOR;
    return entrants.every((entrant) => entrant.label.startsWith(start));
  };
  return parts.filter((_part, index) => !isShared(index + 1)).join(SEPARATOR);
}

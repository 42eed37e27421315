import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { limits } from '@/domain/limits';
import { type Entrant, hasEnded, hasWorked, type Race } from '@/domain/race';
import { byRank } from '@/domain/race-sentence';
import { ErrorNote, Loading } from '../kit/feedback';
import { Select } from '../kit/select';
import { letterOf } from './entrant-letter';
import { FilePair } from './file-pair';
import { pairFiles } from './pair-files';
import { NothingYet, RaceSection } from './race-section';
import { shortLabel } from './short-label';
import { isUnderWay } from './standings';
import { useEntrantChanges } from './use-entrant-changes';

const OPEN_AT_FIRST = 6;

const endOf = ({ endedAt }: Entrant) => (endedAt ? Date.parse(endedAt) : Number.MAX_SAFE_INTEGER);
const byEnd = (a: Entrant, b: Entrant) => endOf(a) - endOf(b);

/** Any two entrants' changes, file against file. Until a person chooses, they are the two that rank highest. */
export function DiffPair({ race }: { race: Race }) {
  const t = useTranslations('race.diffs');
  const [chosenIds, setChosenIds] = useState<string[]>([]);
  // While the race is on, ranks change by the second, and a diff must not be swapped as it is read.
  const ordered = isUnderWay(race) ? race.entrants.toSorted(byEnd) : byRank(race.entrants);
  // An entrant's files are known from the end of its first turn.
  const candidates = ordered.filter((entrant) => hasWorked(entrant) && (hasEnded(entrant) || entrant.change !== null));
  const chosen = chosenIds.flatMap((chosenId) => candidates.find(({ id }) => id === chosenId) ?? []);
  const [left, right] = new Set([...chosen, ...candidates]);
  const shown = [left, right].filter((entrant) => entrant !== undefined);

  /** Choosing the entrant of the other side swaps the two. */
  function choose(side: number, id: string) {
    const ids = shown.map((entrant) => entrant.id);
    setChosenIds(ids.includes(id) ? ids.toReversed() : ids.with(side, id));
  }

  return (
    <RaceSection title={t('title')} hint={t('hint')}>
      {shown.length === 0 ? (
        <NothingYet>{t('notYet')}</NothingYet>
      ) : (
        <div className="overflow-clip rounded-xl border bg-raised shadow-card">
          <div className="sticky top-0 z-5 grid auto-cols-fr grid-flow-col gap-2 border-b bg-raised p-2 md:gap-4">
            {shown.map(({ id }, side) => (
              <Select
                // biome-ignore lint/suspicious/noArrayIndexKey: a side keeps its select, and so the focus, whomever it shows
                key={side}
                aria-label={t(side === 0 ? 'first' : 'second')}
                value={id}
                onChange={({ target }) => choose(side, target.value)}
                className="font-medium"
              >
                {candidates.map((entrant) => (
                  <option key={entrant.id} value={entrant.id}>
                    {`${letterOf(race, entrant)} · ${shortLabel(race, entrant)}`}
                  </option>
                ))}
              </Select>
            ))}
          </div>
          <PairedFiles race={race} entrants={shown} />
        </div>
      )}
    </RaceSection>
  );
}

function PairedFiles({ race, entrants }: { race: Race; entrants: Entrant[] }) {
  const t = useTranslations('race.diffs');
  const queries = useEntrantChanges(race, entrants);
  const error = queries.find((query) => query.error)?.error;
  if (error) {
    return (
      <div className="p-2">
        <ErrorNote error={error} />
      </div>
    );
  }
  const sides = entrants.flatMap((entrant, side) => {
    const groups = queries[side]?.data;
    return groups ? { entrant, groups } : [];
  });
  if (sides.length < entrants.length) {
    return (
      <div className="flex h-[60dvh]">
        <Loading />
      </div>
    );
  }
  const pairs = pairFiles(sides);
  const isCut = sides.some(({ groups }) => groups.some(({ files, total }) => total > files.length));
  return (
    <div className="divide-y">
      {pairs.length === 0 && <p className="p-5 text-center text-muted">{t('nothing')}</p>}
      {pairs.map((pair, index) => (
        <FilePair key={pair.key} race={race} pair={pair} startsOpen={index < OPEN_AT_FIRST} />
      ))}
      {isCut && <p className="px-3 py-2.5 text-muted text-xs">{t('cut', { limit: limits.changedFilesPage })}</p>}
    </div>
  );
}

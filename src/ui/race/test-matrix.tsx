import clsx from 'clsx';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { type Entrant, type Examination, hasEnded, type Race } from '@/domain/race';
import { EntrantName, Letter, letterOf } from './entrant-letter';
import { ExaminationTests } from './examination-tests';
import { MatrixCell } from './matrix-cell';
import { NothingYet, RaceSection } from './race-section';
import { shortLabel } from './short-label';
import { isUnderWay } from './standings';

/** With more entrants than this, their names fit above no column. */
const NAMED_COLUMNS = 4;

const keyOf = ({ authorId, codeId }: Examination) => `${authorId} ${codeId}`;

/** Each entrant's new tests (a column) on each other entrant's code (a row). `entrants` gives their order. */
export function TestMatrix({ race, entrants }: { race: Race; entrants: Entrant[] }) {
  const t = useTranslations('race.matrix');
  const [chosenKey, setChosenKey] = useState<string>();
  const examinationOf = (code: Entrant, author: Entrant) =>
    race.examinations.find(({ authorId, codeId }) => authorId === author.id && codeId === code.id);
  const finished = entrants
    .flatMap((code) => entrants.flatMap((author) => examinationOf(code, author) ?? []))
    .filter(({ counts }) => counts !== null);
  const shown =
    finished.find((examination) => keyOf(examination) === chosenKey) ??
    finished.find(({ counts }) => counts?.failed) ??
    finished.find(({ tests }) => tests.length > 0) ??
    finished[0];
  const nonJudges = entrants.filter((entrant) => hasEnded(entrant) && !entrant.judges);
  const hasRoomForNames = entrants.length <= NAMED_COLUMNS;

  if (race.examinations.length === 0) {
    return (
      <RaceSection title={t('title')} hint={t('hint')}>
        <NothingYet>{t(isUnderWay(race) || race.status === 'waiting' ? 'notYet' : 'none')}</NothingYet>
      </RaceSection>
    );
  }
  return (
    <RaceSection title={t('title')} hint={t('hint')}>
      <div className="grid @4xl:grid-cols-[minmax(0,3fr)_minmax(0,2fr)] gap-3">
        <div className="rounded-xl border bg-raised p-1 shadow-card md:p-2.5">
          <table
            aria-label={t('title')}
            className="w-full table-fixed border-separate border-spacing-0.5 md:border-spacing-1"
          >
            <thead>
              <tr className="text-xs">
                <td className="@xl:w-1/4 w-8" />
                <th scope="colgroup" colSpan={entrants.length} className="font-normal text-muted">
                  {t('authors')}
                </th>
              </tr>
              <tr className="text-xs">
                <td className="px-1 pb-1 align-bottom text-muted">
                  <span className="@max-xl:hidden">{t('codes')}</span>
                </td>
                {entrants.map((author) => (
                  <th key={author.id} scope="col" title={author.label} className="pb-1 align-top font-medium">
                    <Letter>{letterOf(race, author)}</Letter>
                    <span className={clsx(hasRoomForNames ? '@max-xl:sr-only mt-0.5 block truncate' : 'sr-only')}>
                      {shortLabel(race, author)}
                    </span>
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {entrants.map((code) => (
                <tr key={code.id}>
                  <th scope="row" title={code.label} className="text-left font-medium">
                    <span className="flex items-center gap-2 px-1">
                      <Letter>{letterOf(race, code)}</Letter>
                      <span className="@max-xl:sr-only truncate">{shortLabel(race, code)}</span>
                    </span>
                  </th>
                  {entrants.map((author) => {
                    const examination = examinationOf(code, author);
                    return (
                      <td key={author.id} className="p-0">
                        <MatrixCell
                          author={author}
                          code={code}
                          examination={examination}
                          isShown={examination === shown}
                          onShow={() => setChosenKey(examination && keyOf(examination))}
                        />
                      </td>
                    );
                  })}
                </tr>
              ))}
            </tbody>
          </table>
          <ul className="flex @xl:hidden flex-wrap gap-x-4 gap-y-1.5 p-1.5 pt-2.5 text-xs">
            {entrants.map((entrant) => (
              <li key={entrant.id}>
                <EntrantName race={race} entrant={entrant} />
              </li>
            ))}
          </ul>
          {nonJudges.length > 0 && (
            <ul className="wrap-anywhere flex flex-col gap-0.5 p-1.5 pb-1 text-muted text-xs">
              {nonJudges.map((entrant) => (
                <li key={entrant.id}>{t(`judgesNobody.${reasonNotToJudge(entrant)}`, { label: entrant.label })}</li>
              ))}
            </ul>
          )}
        </div>
        {shown && <ExaminationTests key={keyOf(shown)} race={race} examination={shown} />}
      </div>
    </RaceSection>
  );
}

function reasonNotToJudge({ findings, phase, change }: Entrant) {
  if (phase === 'out') return 'out';
  if (findings.length > 0) return 'finding';
  return change?.files ? 'checks' : 'unchanged';
}

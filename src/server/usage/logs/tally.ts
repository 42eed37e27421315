import { groupBy } from '@/domain/group-by';
import { addTokens, excessTokens, noTokens, totalTokens } from '@/domain/usage';
import { dayOfSlot, slotOf } from '../day';
import { type Reading, type Response, type Spending, type Statement, UNKNOWN_MODEL } from './reader';
import { labelOf } from './values';

export interface Rollup extends Spending {
  /** Its quarter of an hour. Release 0.1.0 kept only the day. */
  slot: number | null;
  /** In the time zone that the server had when it was counted. */
  day: string;
  longCacheWrite: number;
  isUnattributed: boolean;
}

export interface Counted {
  /** Two for each response or statement: its own, then its shared one. */
  marks: Float64Array;
  rollups: Rollup[];
}

/**
 * What has been counted for one log. `current` is counted anew at each reading. When lines disappear from the log,
 * their tokens were still spent, so what was counted until then moves to `sealed` and never changes.
 */
export interface Tally {
  current: Counted;
  sealed: Counted;
}

const nothing: Counted = { marks: new Float64Array(), rollups: [] };
export const emptyTally: Tally = { current: nothing, sealed: nothing };

const sum = (all: Spending[]) => all.map(({ tokens }) => tokens).reduce(addTokens, noTokens);
const sumCosts = (all: Spending[]) => all.reduce((total, { cost }) => total + (cost ?? 0), 0);

/** The log's tally after this reading. `isTaken` says whether another log has counted a mark. */
export function tally(before: Tally, reading: Reading, isTaken: (mark: number) => boolean): Tally {
  const sealed = hasLostLines(before.current, reading) ? seal(before) : before.sealed;
  const sealedMarks = new Set(sealed.marks);
  const own: Response[] = [];
  const copies: Response[] = [];
  const marks: number[] = [];
  for (const response of withoutKnownReplay(reading, before.current)) {
    const { mark, sharedMark, originalMark, tokens } = response;
    if (totalTokens(tokens) === 0 || sealedMarks.has(mark)) continue;
    const isCopy = isTaken(sharedMark) || isTaken(mark) || (originalMark !== undefined && isTaken(originalMark));
    if (isCopy) {
      copies.push(response);
    } else {
      own.push(response);
      marks.push(mark, sharedMark);
    }
  }

  const { statement } = reading;
  const isCopied = copies.length > 0 && isTaken(statement?.marks.at(-1) ?? 0);
  if (!statement || isCopied) return { sealed, current: { marks: Float64Array.from(marks), rollups: rollUp(own) } };

  for (const mark of statement.marks) if (!sealedMarks.has(mark) && !isTaken(mark)) marks.push(mark, mark);
  const stated = reconcileWithTotal(statement, rollUp(own.filter((response) => statement.includes(response, false))), [
    ...sealed.rollups,
    ...copies.filter((response) => statement.includes(response, true)),
  ]);
  const later = rollUp(own.filter((response) => !statement.includes(response, false)));
  return { sealed, current: { marks: Float64Array.from(marks), rollups: merge([...stated, ...later]) } };
}

/**
 * When a parent's log is deleted, its fork can no longer tell replayed calls from its own. The first response that was
 * counted earlier still shows where its own begin.
 */
function withoutKnownReplay({ responses, isUncertain }: Reading, { marks }: Counted) {
  const start = isUncertain ? responses.findIndex(({ mark }) => mark === marks[0]) : 0;
  return start > 0 ? responses.slice(start) : responses;
}

function hasLostLines({ marks }: Counted, { responses, formerMarks = [], statement }: Reading) {
  if (marks.length === 0) return false;
  const present = new Set([...responses.map(({ mark }) => mark), ...formerMarks, ...(statement?.marks ?? [])]);
  return marks.some((mark, index) => index % 2 === 0 && !present.has(mark));
}

const seal = ({ sealed, current }: Tally): Counted => ({
  marks: Float64Array.from([...sealed.marks, ...current.marks]),
  rollups: merge([...sealed.rollups, ...current.rollups]),
});

/**
 * Returns the rows that a running total includes, plus a row for the tokens that the total has beyond them, all at the
 * client's own cost. `elsewhere` is spending that the total includes but that is already counted.
 */
function reconcileWithTotal(statement: Statement, rows: Rollup[], elsewhere: Spending[]): Rollup[] {
  // A gateway may answer under another model's name. Matching by model would then count its calls twice.
  const named = new Set(statement.models.map(({ model }) => model));
  const isByModel = [...rows, ...elsewhere].every(({ model }) => named.has(model));
  const onlyModel = named.size === 1 ? statement.models[0]?.model : undefined;
  const poolOf = ({ model }: Spending) => (isByModel ? model : (onlyModel ?? UNKNOWN_MODEL));

  return [...groupBy(statement.models, poolOf)].flatMap(([model, stated]) => {
    const own = rows.filter((row) => poolOf(row) === model);
    const others = elsewhere.filter((row) => poolOf(row) === model);
    const tokens = excessTokens(sum(stated), sum([...own, ...others]));
    const excess = {
      ...whenOf(statement.at),
      model,
      tokens,
      cost: null,
      longCacheWrite: 0,
      isUnattributed: statement.isItemised,
    };
    const all: Rollup[] = totalTokens(tokens) > 0 ? [...own, excess] : own;
    const cost = sumCosts(stated) - sumCosts(others);
    if (cost <= 0 || stated.some((part) => part.cost === null)) return all;
    // The client gives one figure for the session. Its days share that by their tokens.
    const sharing = totalTokens(sum([...all, ...others.filter((row) => row.cost === null)]));
    return all.map((row) => ({ ...row, cost: (cost * totalTokens(row.tokens)) / sharing }));
  });
}

function whenOf(time: number) {
  const slot = slotOf(time);
  return { slot, day: dayOfSlot(slot) };
}

/** Neighbours mostly share a row, so they are added up before the rows are grouped. */
function rollUp(responses: Response[]) {
  const rows: Rollup[] = [];
  let row: Rollup | undefined;
  for (const { at, model, tokens, cost, longCacheWrite } of responses) {
    if (row?.slot === slotOf(at) && row.model === model && (row.cost === null) === (cost === null)) {
      row.tokens = addTokens(row.tokens, tokens);
      row.longCacheWrite += longCacheWrite;
      if (cost !== null) row.cost = (row.cost ?? 0) + cost;
    } else {
      row = { ...whenOf(at), model, tokens, cost, longCacheWrite, isUnattributed: false };
      rows.push(row);
    }
  }
  return merge(rows);
}

function merge(rows: Rollup[]): Rollup[] {
  const groups = groupBy(
    rows,
    (row) => `${row.slot ?? row.day} ${Number(row.isUnattributed)}${Number(row.cost === null)}${row.model}`,
  );
  return [...groups.values()].map((group) => ({
    ...group[0],
    model: labelOf(group[0].model),
    tokens: sum(group),
    cost: group[0].cost === null ? null : sumCosts(group),
    longCacheWrite: group.reduce((total, { longCacheWrite }) => total + longCacheWrite, 0),
  }));
}

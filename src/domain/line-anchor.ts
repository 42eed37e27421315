const CONTEXT_LINES = 3;
/** A minified file can be one line, and its start tells it apart well enough. */
const LINE_CHARACTERS = 300;

/** A file's lines, the first at index 0. Those that could not be read are undefined. */
export type FileLines = (string | undefined)[];

/** What it takes to find some lines again after their file has changed. */
export interface LineAnchor {
  /** The number that the first line had. */
  start: number;
  lines: string[];
  /** The lines around them, nearest first. */
  before: string[];
  after: string[];
  /** How many of those stood around the most similar other copy of the lines. Null if the file had no other copy. */
  rivalContext: number | null;
  /** Set if another copy had all the same lines around it: how many such copies there were, and which one is meant. */
  twins?: { count: number; index: number };
}

/** A line as an anchor keeps it. */
export const quoteLine = (line: string) => line.slice(0, LINE_CHARACTERS).replaceAll('\0', '').trimEnd().toWellFormed();

/** Indentation is ignored, so that a comment follows its lines into a new block. */
export function isSameLine(quoted: string, line: string | undefined) {
  if (line === undefined) return false;
  const wanted = quoted.trim();
  if (quoteLine(line).trim() === wanted) return true;
  // A quote that was cut short ends elsewhere once its line is indented otherwise.
  return quoted.length >= LINE_CHARACTERS - 1 && line.replaceAll('\0', '').trim().startsWith(wanted.slice(0, -1));
}

/** The first line's number, for each copy of the lines. */
const copiesOf = (lines: string[], file: FileLines) =>
  file.flatMap((_, index) => (lines.every((line, offset) => isSameLine(line, file[index + offset])) ? index + 1 : []));

function matchingContext({ lines, before, after }: LineAnchor, file: FileLines, start: number) {
  const above = before.filter((line, distance) => isSameLine(line, file[start - 2 - distance]));
  const below = after.filter((line, distance) => isSameLine(line, file[start - 1 + lines.length + distance]));
  return above.length + below.length;
}

/** The copies that have all of the anchor's lines around them, from the top of the file. */
const twinsOf = (anchor: LineAnchor, file: FileLines) =>
  copiesOf(anchor.lines, file).filter(
    (copy) => matchingContext(anchor, file, copy) === anchor.before.length + anchor.after.length,
  );

const nearestTo = (start: number) => (one: number, other: number) => Math.abs(one - start) - Math.abs(other - start);

function contextFrom(file: FileLines, index: number, step: 1 | -1) {
  const context: string[] = [];
  for (let line = file[index]; line !== undefined && context.length < CONTEXT_LINES; ) {
    context.push(quoteLine(line));
    line = file[index + step * context.length];
  }
  return context;
}

/** Anchors lines that a person saw at `start`. The file may have changed since, so the nearest copy is taken. */
export function anchorLines(picked: Pick<LineAnchor, 'start' | 'lines'>, file: FileLines): LineAnchor {
  const lines = picked.lines.map(quoteLine);
  const [start, ...rivals] = copiesOf(lines, file).sort(nearestTo(picked.start));
  if (start === undefined) return { start: picked.start, lines, before: [], after: [], rivalContext: null };
  const anchor = {
    start,
    lines,
    before: contextFrom(file, start - 2, -1),
    after: contextFrom(file, start - 1 + lines.length, 1),
    rivalContext: null,
  };
  if (rivals.length === 0) return anchor;
  const rivalContext = rivals.reduce((most, rival) => Math.max(most, matchingContext(anchor, file, rival)), 0);
  const twins = twinsOf(anchor, file);
  if (twins.length === 1) return { ...anchor, rivalContext };
  return { ...anchor, rivalContext, twins: { count: twins.length, index: twins.indexOf(start) } };
}

/** Only their order tells twins apart. Once one has come or gone, only a twin that has not moved is trusted. */
function locateAmongTwins(anchor: LineAnchor, file: FileLines, twins: NonNullable<LineAnchor['twins']>) {
  const found = twinsOf(anchor, file);
  if (found.length === twins.count) return found[twins.index] ?? null;
  return found.includes(anchor.start) ? anchor.start : null;
}

/**
 * The number that the first line has now, or null if the lines are gone. A copy that fits no better than one that
 * was there all along is not taken for them: a comment on an edited line must not jump to its twin.
 */
export function locateLines(anchor: LineAnchor, file: FileLines): number | null {
  const { start, lines, rivalContext, twins } = anchor;
  if (twins) return locateAmongTwins(anchor, file, twins);
  const needed = rivalContext === null ? 0 : rivalContext + 1;
  const [best] = copiesOf(lines, file)
    .sort(nearestTo(start))
    .map((copy) => ({ copy, context: matchingContext(anchor, file, copy) }))
    .filter(({ context }) => context >= needed)
    .sort((one, other) => other.context - one.context);
  return best?.copy ?? null;
}

import { fire } from '@/domain/step-rules';
import { type Step, type Steps, type Trigger, triggers } from '@/domain/workflow';

export const WIDTH = 264;
export const NODE = { width: 212, height: 44 };
const ROW_HEIGHT = 22;
const GAP = 20;
const TRACK_WIDTH = 14;
const SPINE_X = 17;
const BRANCH_X = 34;

export interface Arrow {
  from: Step;
  to: Step;
  trigger: Trigger;
  waitsForPerson: boolean;
  /** An SVG path. */
  path: string;
  label: { x: number; y: number };
}

/** The moves that can happen from a step. Those to the next step come last, so that no other label is in their way. */
function movesFrom(workflow: Steps, from: Step, next: Step | undefined) {
  return triggers
    .flatMap((trigger) => {
      const { move } = fire(workflow, from, trigger);
      return move
        ? [{ from, trigger, to: move.step, waitsForPerson: move.waitsForPerson, isNext: move.step === next }]
        : [];
    })
    .sort((a, b) => Number(a.isNext) - Number(b.isNext));
}

/** Arrows that skip steps run in vertical tracks beside them. Each gets the innermost free track, shortest first. */
function assignTracks<Span extends { top: number; bottom: number }>(spans: Span[]) {
  const tracks: Span[][] = [];
  for (const span of spans.toSorted((a, b) => a.bottom - a.top - (b.bottom - b.top))) {
    const free = tracks.find((track) => track.every(({ top, bottom }) => bottom < span.top || top > span.bottom));
    if (free) free.push(span);
    else tracks.push([span]);
  }
  return tracks;
}

/** Steps run down the page. Each move has a row beneath its step for its label, so labels never overlap. */
export function layOutDiagram(workflow: Steps) {
  let height = 0;
  const nodes = workflow.steps.map((step, index) => {
    const y = height;
    const moves = movesFrom(workflow, step, workflow.steps[index + 1]).map((move, row) => ({
      ...move,
      start: y + NODE.height,
      rowY: y + NODE.height + GAP / 2 + (row + 0.5) * ROW_HEIGHT,
    }));
    height += NODE.height + GAP + moves.length * ROW_HEIGHT;
    return { step, y, moves };
  });
  const topOf = (step: Step) => nodes.find((node) => node.step === step)?.y ?? 0;
  const moves = nodes.flatMap((node) => node.moves);

  const straight = moves
    .filter(({ isNext }) => isNext)
    .map(
      (move): Arrow => ({
        ...move,
        path: `M${SPINE_X} ${move.start}V${topOf(move.to)}`,
        label: { x: SPINE_X + 6, y: move.rowY },
      }),
    );

  const tracks = assignTracks(
    moves
      .filter(({ isNext }) => !isNext)
      .map((move) => {
        const endY = topOf(move.to) + NODE.height / 2;
        return { ...move, endY, top: Math.min(move.rowY, endY), bottom: Math.max(move.rowY, endY) };
      }),
  );
  const trackWidth = Math.min(TRACK_WIDTH, (WIDTH - NODE.width - TRACK_WIDTH) / tracks.length);
  const jumps = tracks.flatMap((track, number) =>
    track.map(({ start, rowY, endY, ...move }): Arrow => {
      const x = NODE.width + TRACK_WIDTH - 2 + (number + 1) * trackWidth;
      const bend = Math.sign(endY - rowY) * 6;
      const out = `M${BRANCH_X} ${start}V${rowY - 6}q0 6 6 6H${x - 6}q6 0 6 ${bend}`;
      const back = `V${endY - bend}q0 ${bend} -6 ${bend}H${NODE.width}`;
      return { ...move, path: out + back, label: { x: BRANCH_X + 12, y: rowY } };
    }),
  );

  const byHand = nodes.flatMap(({ y, moves }, index) => {
    const next = nodes[index + 1];
    return next && !moves.some(({ isNext }) => isNext) ? [`M${SPINE_X} ${y + NODE.height}V${next.y}`] : [];
  });
  return { nodes, arrows: [...straight, ...jumps], byHandPath: byHand.join(''), height };
}

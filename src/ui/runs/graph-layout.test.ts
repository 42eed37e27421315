import fc from 'fast-check';
import { expect, test } from 'vitest';
import { layOutGraph } from './graph-layout';

const shape = { direction: 'right', width: 100, height: 40 } as const;

const graphs = fc
  .array(fc.uniqueArray(fc.nat(19), { maxLength: 4 }), { minLength: 1, maxLength: 20 })
  .map((rows) =>
    rows
      .map((parents, index) => ({ id: `${index}`, dependsOn: parents.filter((n) => n < index).map(String) }))
      .reverse(),
  );

test('boxes stay in the picture and apart, and no edge runs behind one', () => {
  fc.assert(
    fc.property(graphs, (nodes) => {
      const { boxes, edges, size } = layOutGraph(nodes, shape);
      const bends = edges.flatMap(({ path }) => [...path.matchAll(/[ML]([\d.]+) ([\d.]+)/g)]);
      for (const { x, y } of boxes) {
        expect(x >= 0 && y >= 0 && x + shape.width <= size.x && y + shape.height <= size.y).toBe(true);
        expect(boxes.filter((other) => other.x === x && Math.abs(other.y - y) < shape.height)).toHaveLength(1);
        const touching = bends.filter(([, bx, by]) => Number(bx) === x && Number(by) >= y && Number(by) <= y + 40);
        expect(touching.every(([, , by]) => Number(by) === y + shape.height / 2)).toBe(true);
      }
    }),
  );
});

test('the middle of a diamond stands side by side', () => {
  const parents = { a: [], b: ['a'], c: ['a'], d: ['b', 'c'] };
  const nodes = Object.entries(parents).map(([id, dependsOn]) => ({ id, dependsOn }));
  expect(layOutGraph(nodes, shape).boxes.map(({ x }) => x)).toEqual([0, 136, 136, 272]);
});

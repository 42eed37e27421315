import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildTree, byTreeOrder, type TreeNode } from './file-tree';

const pathsIn = (nodes: TreeNode<{ path: string }>[]): string[] =>
  nodes.flatMap((node) =>
    node.kind === 'file' ? node.name : pathsIn(node.children).map((path) => `${node.name}/${path}`),
  );

test('a tree lists its files in the order of the diff', () => {
  const path = fc.array(fc.constantFrom('a', 'a.b', 'a-b', 'b'), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(fc.uniqueArray(path.map((names) => names.join('/'))), (paths) => {
      const sorted = paths.toSorted(byTreeOrder);
      expect(pathsIn(buildTree(sorted.map((each) => ({ path: each }))))).toEqual(sorted);
    }),
  );
});

test('folders that hold only a folder share a node', () => {
  expect(buildTree([{ path: 'src/ui/kit/a.ts' }, { path: 'src/ui/b.ts' }])).toMatchObject([
    { name: 'src/ui', children: [{ name: 'kit' }, { name: 'b.ts' }] },
  ]);
});

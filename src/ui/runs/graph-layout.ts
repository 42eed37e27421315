export interface GraphNode {
  id: string;
  dependsOn: string[];
}

export interface GraphShape {
  direction: 'right' | 'down';
  width: number;
  height: number;
}

const LAYER_GAP = 36;
const SIBLING_GAP = 12;

/** A node, or a spacer that carries a node's edges through a layer, so that no edge runs behind a box. */
interface Cell {
  id: string;
  isSpacer: boolean;
  parents: string[];
  centre: number;
}

/** Each node's layer: the length of the longest path to it. The graph must have no cycle. */
export function depthsOf(nodes: GraphNode[]) {
  const depths = new Map<string, number>();
  function depthOf(id: string): number {
    const parents = nodes.find((node) => node.id === id)?.dependsOn ?? [];
    const depth = depths.get(id) ?? Math.max(-1, ...parents.map(depthOf)) + 1;
    depths.set(id, depth);
    return depth;
  }
  for (const { id } of nodes) depthOf(id);
  return (id: string) => depths.get(id) ?? 0;
}

const centreIn = (layer: Cell[] | undefined, id: string) => layer?.find((cell) => cell.id === id)?.centre ?? 0;

function layersOf(nodes: GraphNode[], breadth: number) {
  const depthOf = depthsOf(nodes);
  const sizeOf = ({ isSpacer }: Cell) => (isSpacer ? SIBLING_GAP : breadth) + SIBLING_GAP;
  const layers: Cell[][] = [];
  let widest = 0;
  for (let depth = 0; nodes.some(({ id }) => depthOf(id) === depth); depth++) {
    const passesThrough = (id: string) =>
      depthOf(id) < depth && nodes.some((child) => child.dependsOn.includes(id) && depthOf(child.id) > depth);
    const meanParentCentre = ({ parents }: Cell) =>
      parents.reduce((sum, parent) => sum + centreIn(layers.at(-1), parent), 0) / (parents.length || 1);
    const cells = nodes
      .flatMap(({ id, dependsOn }): Cell[] => {
        if (depthOf(id) === depth) return [{ id, isSpacer: false, parents: dependsOn, centre: 0 }];
        return passesThrough(id) ? [{ id, isSpacer: true, parents: [id], centre: 0 }] : [];
      })
      .sort((a, b) => meanParentCentre(a) - meanParentCentre(b));
    const total = cells.reduce((sum, cell) => sum + sizeOf(cell), 0);
    let edge = -total / 2;
    for (const cell of cells) {
      cell.centre = edge + sizeOf(cell) / 2;
      edge += sizeOf(cell);
    }
    widest = Math.max(widest, total);
    layers.push(cells);
  }
  return { layers, widest, depthOf };
}

export function layOutGraph(nodes: GraphNode[], { direction, width, height }: GraphShape) {
  const [length, breadth] = direction === 'right' ? [width, height] : [height, width];
  const { layers, widest, depthOf } = layersOf(nodes, breadth);
  const oriented = (along: number, across: number) =>
    direction === 'right' ? { x: along, y: across } : { x: across, y: along };
  const start = (depth: number) => depth * (length + LAYER_GAP);
  const centre = (depth: number, id: string) => centreIn(layers[depth], id) + widest / 2;
  const point = (along: number, across: number) => Object.values(oriented(along, across)).join(' ');

  function pathOf(from: string, to: string) {
    let path = '';
    for (let depth = depthOf(from); depth < depthOf(to); depth++) {
      const near = start(depth) + length;
      const far = start(depth + 1);
      const leaves = centre(depth, from);
      const arrives = centre(depth + 1, depth + 1 === depthOf(to) ? to : from);
      const middle = (near + far) / 2;
      path += `${path ? 'L' : 'M'}${point(near, leaves)}`;
      path += `C${point(middle, leaves)} ${point(middle - 6, arrives)} ${point(far - 6, arrives)}L${point(far, arrives)}`;
    }
    return path;
  }

  return {
    size: oriented(Math.max(0, start(layers.length) - LAYER_GAP), widest),
    boxes: nodes.map(({ id }) => ({ id, ...oriented(start(depthOf(id)), centre(depthOf(id), id) - breadth / 2) })),
    edges: nodes.flatMap(({ id: to, dependsOn }) => dependsOn.map((from) => ({ from, to, path: pathOf(from, to) }))),
  };
}

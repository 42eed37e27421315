import { type ReactNode, useId } from 'react';
import { type GraphNode, type GraphShape, layOutGraph } from './graph-layout';

interface GraphProps {
  label: string;
  nodes: GraphNode[];
  shape: GraphShape;
  /** What fills the box of the node at that index. */
  children(index: number): ReactNode;
}

export function Graph({ label, nodes, shape, children }: GraphProps) {
  const arrowId = useId();
  const { size, boxes, edges } = layOutGraph(nodes, shape);
  return (
    <figure aria-label={label} className="shrink-0 overflow-x-auto rounded-xl border bg-canvas">
      <div className="mx-auto w-fit p-4">
        <div className="relative">
          <svg aria-hidden="true" width={size.x} height={size.y} fill="none" strokeWidth={1.25}>
            <marker id={arrowId} viewBox="0 0 8 8" refX={7.5} refY={4} markerWidth={6} markerHeight={6} orient="auto">
              <path d="M0 0.5L8 4L0 7.5z" className="fill-muted" />
            </marker>
            {edges.map(({ from, to, path }) => (
              <path key={`${from} ${to}`} d={path} markerEnd={`url(#${arrowId})`} className="stroke-muted" />
            ))}
          </svg>
          {boxes.map(({ id, x, y }, index) => (
            <div
              key={id}
              className="absolute grid grid-cols-1"
              style={{ left: x, top: y, width: shape.width, height: shape.height }}
            >
              {children(index)}
            </div>
          ))}
        </div>
      </div>
    </figure>
  );
}

import { useMemo } from 'react';
import type { FileDiff } from '@/domain/diff';
import { type DiffSection, layOutDiff } from '@/domain/diff-layout';
import { DiffTable } from './diff-table';

const bar = ({ hunk }: DiffSection, index: number) =>
  hunk && index > 0 && <p className="select-none bg-wash indent-3 text-muted">⋯</p>;

export default function PlainDiff({ diff }: { diff: FileDiff }) {
  const sections = useMemo(() => layOutDiff(diff, null, () => undefined), [diff]);
  return <DiffTable path={diff.path} sections={sections} bar={bar} />;
}

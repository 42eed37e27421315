import { Suspense } from 'react';
import type { FileDiff } from '@/domain/diff';
import { Loading } from '../kit/feedback';
import { onDemand } from '../kit/on-demand';
import { withScreenMessages } from '../shell/screen-messages';

const PlainDiff = onDemand(() => withScreenMessages(import('./plain-diff')));

/** A diff that is only read, such as an edit in the chat. */
export function DiffView({ diff }: { diff: FileDiff }) {
  return (
    <Suspense fallback={<Loading />}>
      <PlainDiff diff={diff} />
    </Suspense>
  );
}

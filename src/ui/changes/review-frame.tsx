import type { ReactNode } from 'react';
import type { Task } from '@/domain/task';
import { ReviewBar } from './review';

/** Stands around the Changes panel's toolbar and files, in a flex column: what comments need, and the bar below. */
export function ReviewFrame({ task, children }: { task: Task; isReady: boolean; children: ReactNode }) {
  return (
    <>
      {children}
      <ReviewBar task={task} />
    </>
  );
}

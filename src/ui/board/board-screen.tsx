'use client';

import { Suspense } from 'react';
import { hasOwnCard } from '@/domain/task';
import { useRuntime } from '@/store/runtime-store';
import { Loading } from '../kit/feedback';
import { onDemand } from '../kit/on-demand';
import { useIsPhone } from '../kit/use-media';
import { useHasRole } from '../shell/me';
import { WithExtraMessages, withScreenMessages } from '../shell/screen-messages';
import { FilterBar } from '../task-list/filter-bar';
import { isFiltered } from '../task-list/task-filter';
import { BoardList } from './board-list';
import { useBoardWorkflow, WorkflowPicker } from './board-workflow';
import { useBoardFilter } from './use-step-tasks';

const Welcome = onDemand(() => withScreenMessages(import('./welcome')));
// A phone never needs the drag library.
const BoardColumns = onDemand(() => import('./board-columns'));

export function BoardScreen() {
  return (
    <WithExtraMessages>
      <FilteredBoard />
    </WithExtraMessages>
  );
}

function FilteredBoard() {
  const Board = useIsPhone() ? BoardList : BoardColumns;
  const workflow = useBoardWorkflow();
  const isEmpty = useRuntime(
    ({ project }) =>
      !Object.values(project.tasks).some((task) => task && !task.archived && hasOwnCard(task) && !task.observed),
  );
  const filtered = isFiltered(useBoardFilter());
  const isOwner = useHasRole('owner');
  return (
    <>
      <FilterBar view="board" beside={<WorkflowPicker />} />
      <Suspense fallback={<Loading />}>
        {isEmpty && !filtered && isOwner ? <Welcome /> : workflow && <Board workflow={workflow} />}
      </Suspense>
    </>
  );
}

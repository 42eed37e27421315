import clsx from 'clsx';
import { List, ListFilter, Search, SquareKanban, X } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { useTranslations } from 'use-intl';
import { taskStatuses } from '@/domain/task-status';
import { useRuntime } from '@/store/runtime-store';
import { Button, buttonClass, IconButton } from '../kit/button';
import { Input } from '../kit/field';
import { Link } from '../kit/link';
import { ScreenHeader } from '../kit/screen-header';
import { Select } from '../kit/select';
import { useIsPhone, useIsWide } from '../kit/use-media';
import { Viewers } from '../team/presence';
import { rememberListAddress } from './list-address';
import {
  changeFilter,
  isFiltered,
  noFilter,
  presentFilter,
  SEARCH_CHARACTERS,
  type TaskFilter,
  useTaskFilter,
  withFilter,
} from './task-filter';

type View = 'board' | 'list';
type Field = Exclude<keyof TaskFilter, 'search'>;

/** The controls follow each key at once, and the address whenever something else changes it. */
function useFilterControls() {
  const inAddress = useTaskFilter();
  const [filter, setFilter] = useState(inAddress);
  // biome-ignore lint/correctness/useExhaustiveDependencies: `inAddress` only tells that the address has changed
  useEffect(() => {
    setFilter(presentFilter());
    rememberListAddress();
  }, [inAddress]);
  function change(fields: Partial<TaskFilter>) {
    changeFilter(fields);
    setFilter(presentFilter());
  }
  return [filter, change] as const;
}

function useChoices(): Record<Field, { id: string; name: string }[]> {
  const t = useTranslations('status');
  const people = useRuntime(({ project }) => project.people);
  return {
    status: taskStatuses.map((id) => ({ id, name: t(id) })),
    workflow: useRuntime(({ project }) => project.workflows),
    agent: useRuntime(({ project }) => project.agents),
    repository: useRuntime(({ project }) => project.repositories),
    assignee: people.filter(({ role }) => role !== 'viewer'),
  };
}

/** The header of the board and of the list of all tasks. */
export function FilterBar({ view, beside }: { view: View; beside?: ReactNode }) {
  const t = useTranslations('board');
  const isWide = useIsWide();
  const isPhone = useIsPhone();
  const [address, change] = useFilterControls();
  const choices = useChoices();
  // The board has a picker of its own for the workflow.
  const kept = view === 'board' ? { workflow: address.workflow } : {};
  const filter = view === 'board' ? { ...address, workflow: '' } : address;
  const [showsFilters, setShowsFilters] = useState(isFiltered({ ...filter, search: '' }));

  const isOffered = {
    status: true,
    workflow: view === 'list' && choices.workflow.length > 1,
    agent: true,
    repository: true,
    assignee: choices.assignee.length > 1,
  };
  const selects = (['status', 'workflow', 'agent', 'repository', 'assignee'] as const)
    .filter((field) => isOffered[field] || filter[field])
    .map((field) => (
      <Select
        key={field}
        quiet={isWide}
        aria-label={t(`filter.${field}.label`)}
        value={filter[field]}
        onChange={(event) => change({ [field]: event.target.value })}
        className={clsx('xl:max-w-40', filter[field] && '*:text-ink')}
      >
        <option value="">{t(`filter.${field}.any`)}</option>
        {choices[field].map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
        {/* A link can name what has been deleted since. */}
        {filter[field] && !choices[field].some(({ id }) => id === filter[field]) && (
          <option value={filter[field]}>{t('filter.unknown')}</option>
        )}
      </Select>
    ));
  const clear = isFiltered(filter) && (
    <Button variant="ghost" icon={X} onClick={() => change({ ...noFilter, ...kept })}>
      {t('clear')}
    </Button>
  );

  return (
    <>
      <ScreenHeader title={t(view === 'board' ? 'title' : 'listTitle')} beside={beside}>
        <Viewers className="max-md:hidden" />
        {isWide && clear}
        {isWide && selects}
        <div className="relative flex min-w-28 items-center max-md:flex-1 md:w-48">
          <Search className="pointer-events-none absolute left-2.5 text-muted" />
          <Input
            type="search"
            aria-label={t('search')}
            placeholder={t('searchShort')}
            maxLength={SEARCH_CHARACTERS}
            value={filter.search}
            onChange={(event) => change({ search: event.target.value })}
            className="pl-8 placeholder-shown:[&::-webkit-search-cancel-button]:hidden"
          />
        </div>
        {!isWide && (
          <IconButton
            icon={ListFilter}
            label={t('filters')}
            aria-expanded={showsFilters}
            onClick={() => setShowsFilters(!showsFilters)}
            className="-mr-2 aria-expanded:text-accent"
          />
        )}
        {!isPhone && <OtherViewLink view={view} filter={filter} />}
      </ScreenHeader>
      {!isWide && showsFilters && (
        <div className="grid grid-cols-2 gap-2 border-b p-3 md:auto-cols-fr md:grid-flow-col md:grid-cols-none">
          {selects}
          {isPhone && <OtherViewLink view={view} filter={filter} />}
          {clear}
        </div>
      )}
    </>
  );
}

/** From the board to the list and back, with the same filter. */
function OtherViewLink({ view, filter }: { view: View; filter: TaskFilter }) {
  const label = useTranslations('board')(view === 'board' ? 'asList' : 'asBoard');
  return (
    <Link
      href={withFilter(view === 'board' ? '/tasks' : '/', filter)}
      title={label}
      className={clsx(buttonClass('ghost'), 'min-w-8 md:-mr-2')}
    >
      {view === 'board' ? <List /> : <SquareKanban />}
      <span className="md:sr-only">{label}</span>
    </Link>
  );
}

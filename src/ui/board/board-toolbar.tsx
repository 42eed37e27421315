import { ListFilter, Search, X } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { useRuntime } from '@/store/runtime-store';
import { Button, IconButton } from '../kit/button';
import { Input, Select } from '../kit/field';
import { ScreenHeader } from '../kit/screen-header';
import { useIsWide } from '../kit/use-media';
import { Viewers } from '../team/presence';
import { changeBoardFilter, isFiltered, noFilter, useBoardFilter } from './board-filter';
import { WorkflowPicker } from './board-workflow';

const shown = ['todo', 'in_progress', 'blocked', 'completed', 'failed', 'cancelled', 'archived', 'observed'] as const;

export function BoardToolbar() {
  const t = useTranslations('board');
  const isWide = useIsWide();
  const filter = useBoardFilter();
  const agents = useRuntime((state) => state.project.agents);
  const repositories = useRuntime((state) => state.project.repositories);
  const people = useRuntime((state) => state.project.people);
  const [showsFilters, setShowsFilters] = useState(isFiltered({ ...filter, search: '' }));

  const choices = {
    show: shown.map((id) => ({ id, name: t(`show.${id}`) })),
    agentId: agents,
    repositoryId: repositories,
    assigneeId: people.filter(({ role }) => role !== 'viewer'),
  };
  const fields = ['show', 'agentId', 'repositoryId', ...(people.length > 1 ? (['assigneeId'] as const) : [])] as const;
  const selects = fields.map((field) => (
    <Select
      key={field}
      quiet={isWide}
      aria-label={t(`filter.${field}.label`)}
      value={filter[field]}
      onChange={(event) => changeBoardFilter({ [field]: event.target.value })}
      className="xl:max-w-40"
    >
      <option value="">{t(`filter.${field}.any`)}</option>
      {choices[field].map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </Select>
  ));
  const clear = isFiltered(filter) && (
    <Button variant="ghost" icon={X} onClick={() => changeBoardFilter(noFilter)}>
      {t('clear')}
    </Button>
  );

  return (
    <>
      <ScreenHeader title={t('title')} beside={<WorkflowPicker />}>
        <Viewers className="max-md:hidden" />
        {isWide && clear}
        {isWide && selects}
        <div className="relative flex min-w-28 items-center max-md:flex-1 md:w-56">
          <Search className="pointer-events-none absolute left-2.5 text-muted" />
          <Input
            type="search"
            aria-label={t('search')}
            placeholder={t('searchShort')}
            maxLength={200}
            value={filter.search}
            onChange={(event) => changeBoardFilter({ search: event.target.value })}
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
      </ScreenHeader>
      {!isWide && showsFilters && (
        <div className="grid grid-cols-2 gap-2 border-b p-3 md:auto-cols-fr md:grid-flow-col md:grid-cols-none">
          {selects}
          {clear}
        </div>
      )}
    </>
  );
}

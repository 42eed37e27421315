import { useQuery } from '@tanstack/react-query';
import { Plus, X } from 'lucide-react';
import { useId } from 'react';
import { useTranslations } from 'use-intl';
import { limits } from '@/domain/limits';
import { api } from '@/store/api';
import { useRuntime } from '@/store/runtime-store';
import { Button, IconButton } from '../kit/button';
import { Field, Input, Select } from '../kit/field';
import { useErrorText } from '../kit/use-action';
import { useDebounced } from '../kit/use-debounced';
import { RepositoryOffers } from '../proposal/repository-offers';

export interface RepositoryChoice {
  /** Tells the rows apart while they are edited. */
  key: number;
  path: string;
  baseBranch: string;
}

export function RepositoryFields({
  choices,
  onChange,
  onAccept,
}: {
  choices: RepositoryChoice[];
  onChange(choices: RepositoryChoice[]): void;
  onAccept(answer: Promise<unknown>): void;
}) {
  const t = useTranslations('newTask');
  const proof = useTranslations('newTaskProof');
  const added = { key: (choices.at(-1)?.key ?? 0) + 1, path: '', baseBranch: '' };
  return (
    <>
      {choices.map((choice) => (
        <RepositoryRow
          key={choice.key}
          choice={choice}
          onAccept={onAccept}
          onChange={(changed) => onChange(choices.map((other) => (other === choice ? changed : other)))}
          onRemove={choices.length > 1 ? () => onChange(choices.filter((other) => other !== choice)) : undefined}
        />
      ))}
      {choices.length === 0 && <p className="rounded-lg bg-wash px-3 py-2 text-muted">{proof('noRepositoryNote')}</p>}
      <div className="-my-2.5 -ml-2.5 flex text-xs">
        {choices.length < limits.repositoriesPerTask && (
          <Button variant="ghost" icon={Plus} onClick={() => onChange([...choices, added])}>
            {t('addRepository')}
          </Button>
        )}
        {choices.length === 1 && (
          <Button variant="ghost" icon={X} onClick={() => onChange([])}>
            {proof('noRepository')}
          </Button>
        )}
      </div>
    </>
  );
}

function RepositoryRow({
  choice,
  onChange,
  onRemove,
  onAccept,
}: {
  choice: RepositoryChoice;
  onChange(choice: RepositoryChoice): void;
  onRemove?(): void;
  onAccept(answer: Promise<unknown>): void;
}) {
  const t = useTranslations('newTask');
  const errorText = useErrorText();
  const listId = useId();
  const known = useRuntime((state) => state.project.repositories);
  const path = useDebounced(choice.path.trim(), 400);
  const { data, error } = useQuery({
    queryKey: ['repository', path],
    queryFn: () => api.project.inspectRepository.query({ path }),
    enabled: path !== '',
  });
  function hint() {
    if (error) return <span className="text-bad">{errorText(error)}</span>;
    if (data?.untrackedFolder)
      return (
        <span className="text-warn">{t('untrackedFolder', { folder: data.untrackedFolder, root: data.root })}</span>
      );
    // `onRemove` is set only when the task has several repositories.
    if (data?.subfolder)
      return t(onRemove ? 'subfolderOfSeveral' : 'subfolder', { folder: data.subfolder, root: data.root });
    // Hide the hint as typing starts. Hiding it later, when the path is found, would shift the buttons during a tap.
    return !choice.path && t('repositoryHint');
  }
  return (
    <div className="relative grid gap-4 md:grid-cols-[2fr_1fr]">
      <Field label={t('repository')} hint={hint()}>
        <Input
          required
          list={listId}
          autoCapitalize="off"
          spellCheck={false}
          placeholder={t('repositoryPlaceholder')}
          value={choice.path}
          onChange={(event) => onChange({ ...choice, path: event.target.value, baseBranch: '' })}
        />
      </Field>
      <Field label={t('base')}>
        <Select
          disabled={!data}
          value={choice.baseBranch}
          onChange={(event) => onChange({ ...choice, baseBranch: event.target.value })}
        >
          <option value="">{data?.currentBranch}</option>
          {data?.branches
            .filter((name) => name !== data.currentBranch)
            .map((name) => (
              <option key={name}>{name}</option>
            ))}
        </Select>
      </Field>
      <div className="flex min-w-0 flex-col gap-2.5 empty:hidden md:col-span-2">
        {data && <RepositoryOffers root={data.root} onAccept={onAccept} />}
      </div>
      {onRemove && (
        <IconButton
          icon={X}
          label={t('removeRepository')}
          onClick={onRemove}
          className="absolute -top-2 right-0 pointer-coarse:-top-4"
        />
      )}
      <datalist id={listId}>
        {known.map((repository) => (
          <option key={repository.id} value={repository.path} />
        ))}
      </datalist>
    </div>
  );
}

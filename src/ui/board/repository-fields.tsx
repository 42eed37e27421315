import { useQuery } from '@tanstack/react-query';
import { FolderSearch, Plus, X } from 'lucide-react';
import { type ComponentProps, useEffect, useId, useState } from 'react';
import { useTranslations } from 'use-intl';
import { limits } from '@/domain/limits';
import { keyOfRemote, looksLikeAddress } from '@/domain/remote-address';
import type { Repository } from '@/domain/repository';
import { useRuntime } from '@/store/runtime-store';
import { Button, IconButton } from '../kit/button';
import { Field, Input } from '../kit/field';
import { Select } from '../kit/select';
import { useDebounced } from '../kit/use-debounced';
import { useErrorText } from '../kit/use-error-text';
import { RepositoryOffers } from '../proposal/repository-offers';
import { AddRepositoryDialog } from '../settings/add-repository-dialog';
import { useHasRole } from '../shell/me';
import { repositoryInspectionQuery } from './repository-inspection-query';

export interface RepositoryChoice {
  /** Tells the rows apart while they are edited. */
  key: number;
  path: string;
  baseBranch: string;
}

/** A clone's folder means nothing to a person. */
const shownNameOf = ({ isClone, remoteUrl, path }: Repository) => (isClone && remoteUrl) || path;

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
      {choices.map((choice, index) => (
        <RepositoryRow
          key={choice.key}
          index={index}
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
  index,
  choice,
  onChange,
  onRemove,
  onAccept,
}: {
  index: number;
  choice: RepositoryChoice;
  onChange(choice: RepositoryChoice): void;
  onRemove?(): void;
  onAccept(answer: Promise<unknown>): void;
}) {
  const t = useTranslations('newTask');
  const errorText = useErrorText();
  const adding = useTranslations('addRepository');
  const remote = useTranslations('repositoryRemote');
  const listId = useId();
  const isOwner = useHasRole('owner');
  const [isAdding, setIsAdding] = useState(false);
  const known = useRuntime((state) => state.project.repositories);
  const chosen = known.find((repository) => repository.path === choice.path.trim());
  const isAddress = looksLikeAddress(choice.path);
  const path = useDebounced(choice.path.trim(), 400);
  const { data, error, refetch } = useQuery({
    ...repositoryInspectionQuery(path),
    enabled: path !== '' && !looksLikeAddress(path),
  });
  // Inspecting a repository has it fetched, which may bring new branches.
  const fetchedAt = known.find((repository) => repository.path === data?.root)?.lastFetch?.succeededAt;
  useEffect(() => {
    if (fetchedAt) void refetch();
  }, [fetchedAt, refetch]);

  const shown = chosen?.isClone ? shownNameOf(chosen) : choice.path;

  /** The address of a repository that the project has stands for its folder. Another spelling must be pasted whole. */
  function choose(typed: string) {
    const isPasted = Math.abs(typed.length - shown.length) > 1;
    const key = isPasted && keyOfRemote(typed);
    const same = known.find(
      (repository) => shownNameOf(repository) === typed || (key && keyOfRemote(repository.remoteUrl ?? '') === key),
    );
    onChange({ ...choice, path: same?.path ?? typed, baseBranch: '' });
  }

  function hint() {
    if (isAddress) return <span className="text-warn">{adding(isOwner ? 'cloneFirst' : 'askOwner')}</span>;
    if (chosen?.lastFetch?.problem) {
      const { cause } = chosen.lastFetch.problem;
      return <span className="text-warn">{remote('failedBecause', { cause: remote(`problem.${cause}`) })}</span>;
    }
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
      <Field
        label={t('repository')}
        path={`repositories.${index}`}
        hint={hint()}
        fault={error && !isAddress && errorText(error)}
      >
        <InputWithAction
          required
          list={listId}
          autoCapitalize="off"
          spellCheck={false}
          placeholder={t('repositoryPlaceholder')}
          value={shown}
          onChange={(event) => choose(event.target.value)}
        >
          {isOwner && isAddress && <Button onClick={() => setIsAdding(true)}>{adding('cloneIt')}</Button>}
          {isOwner && !isAddress && (
            <IconButton
              variant="secondary"
              icon={FolderSearch}
              label={adding('open')}
              onClick={() => setIsAdding(true)}
            />
          )}
        </InputWithAction>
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
          {data && data.remoteBranches.length > 0 && (
            <optgroup label={adding('remoteBranches')}>
              {data.remoteBranches.map((name) => (
                <option key={name}>{name}</option>
              ))}
            </optgroup>
          )}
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
          <option key={repository.id} value={shownNameOf(repository)} />
        ))}
      </datalist>
      {isAdding && (
        <AddRepositoryDialog
          source={isAddress ? choice.path.trim() : ''}
          onAdded={(repository) => choose(repository.path)}
          onClose={() => setIsAdding(false)}
        />
      )}
    </div>
  );
}

function InputWithAction({ children, ...input }: ComponentProps<'input'>) {
  return (
    <div className="flex gap-2">
      <Input {...input} className="min-w-0" />
      {children}
    </div>
  );
}

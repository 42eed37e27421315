import { Pencil, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { type CheckPlace, checkPlaces } from '@/domain/check';
import type { Repository } from '@/domain/repository';
import type { RunnerOverview } from '@/domain/runner';
import { api } from '@/store/api';
import { LabelSetting } from '../intake/label-setting';
import { IconButton } from '../kit/button';
import { Field, type FormText, Input, nonEmptyLines, Textarea } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { Select } from '../kit/select';
import { useAction } from '../kit/use-action';
import { verbatim } from '../kit/verbatim';
import { PreviewCommandField } from '../preview/command-field';
import { RepositoryOffers } from '../proposal/repository-offers';
import { FetchButton, FetchProblem, RemoteLine } from '../repositories/remote-status';
import { RemoveRepositoryDialog } from '../repositories/remove-repository-dialog';
import { RunsOnFields, readRunsOn } from '../runners/runs-on-fields';
import { RunsOnSummary } from '../runners/runs-on-summary';
import { useHasRole } from '../shell/me';
import { RepositoryChecks } from './repository-checks';
import { RepositoryVariables } from './repository-variables';

interface RepositoryProps {
  repository: Repository;
  runners: RunnerOverview | null;
}

export function RepositoryRow({ repository, runners }: RepositoryProps) {
  const t = useTranslations('repositoryForm');
  const removal = useTranslations('removeRepository');
  const { name, path, isClone, remoteUrl, copyPatterns, setupCommand } = repository;
  const [isEditing, setIsEditing] = useState(false);
  const [isRemoving, setIsRemoving] = useState(false);
  const isMember = useHasRole('member');
  const isOwner = useHasRole('owner');
  const copies = copyPatterns.length > 0 && t('copies', { patterns: copyPatterns.join(', ') });
  return (
    <li aria-label={name} className="flex flex-col gap-2.5 px-4 py-3">
      <div className="wrap-anywhere">
        <div className="-my-1 -mr-2 flex items-center">
          <h3 className="flex-1 font-medium">{name}</h3>
          {isMember && remoteUrl && <FetchButton repository={repository} />}
          {isOwner && <IconButton icon={Pencil} label={t('edit', { name })} onClick={() => setIsEditing(true)} />}
          {isOwner && (
            <IconButton icon={Trash2} label={removal('open', { name })} onClick={() => setIsRemoving(true)} />
          )}
        </div>
        <p className="mt-0.5 text-muted text-xs">
          <RemoteLine repository={repository} />
        </p>
        {!isClone && <p className="mt-0.5 text-muted text-xs">{[path, copies].filter(Boolean).join(' · ')}</p>}
        {setupCommand && <code className="mt-0.5 line-clamp-2 text-muted text-xs">{setupCommand}</code>}
      </div>
      <RunsOnSummary runsOn={repository.runsOn} overview={runners} />
      <FetchProblem repository={repository} />
      <RepositoryOffers root={path} />
      <RepositoryChecks repository={repository} />
      <RepositoryVariables repository={repository} />
      <LabelSetting repository={repository} />
      {isEditing && <RepositoryDialog repository={repository} runners={runners} onClose={() => setIsEditing(false)} />}
      {isRemoving && <RemoveRepositoryDialog repository={repository} onClose={() => setIsRemoving(false)} />}
    </li>
  );
}

function RepositoryDialog({ repository, runners, onClose }: RepositoryProps & { onClose(): void }) {
  const t = useTranslations();
  const { name, path, copyPatterns, protectedPaths, testPaths, checksIn, setupCommand, submodules } = repository;
  const save = useAction(
    async (text: FormText) => {
      const patterns = text('copy')
        .split(',')
        .filter((pattern) => pattern.trim());
      await api.project.saveRepository.mutate({
        path,
        copyPatterns: patterns,
        protectedPaths: nonEmptyLines(text('protected')),
        testPaths: nonEmptyLines(text('tests')),
        checksIn: text('checksIn') as CheckPlace,
        setupCommand: text('setup').trim(),
        previewCommand: text('previewCommand'),
        runsOn: readRunsOn(text),
        submodules: text('submodules') === 'true',
      });
      onClose();
    },
    { inline: true },
  );
  return (
    <FormDialog
      title={t('repositoryForm.edit', { name })}
      submitLabel={t('common.save')}
      action={save}
      onSubmit={save.run}
      onClose={onClose}
    >
      <Field label={t('repositoryForm.setup')} path="setupCommand" hint={t('repositoryForm.setupHint')}>
        <Textarea name="setup" rows={setupCommand.includes('\n') ? 6 : 2} defaultValue={setupCommand} {...verbatim} />
      </Field>
      <PreviewCommandField repository={repository} />
      <RunsOnFields runsOn={repository.runsOn} overview={runners} />
      <Field label={t('repositoryForm.checksIn')} hint={t('repositoryForm.checksInHint')}>
        <Select name="checksIn" defaultValue={checksIn}>
          {checkPlaces.map((place) => (
            <option key={place} value={place}>
              {t(`repositoryForm.places.${place}`)}
            </option>
          ))}
        </Select>
      </Field>
      <Field
        label={t('repositoryForm.copy')}
        path="copyPatterns"
        hint={repository.isClone ? t('repositoryRemote.copyHint', { path }) : t('repositoryForm.copyHint')}
      >
        <Input name="copy" defaultValue={copyPatterns.join(', ')} {...verbatim} />
      </Field>
      <Field label={t('repositoryForm.submodules')}>
        <Select name="submodules" defaultValue={String(submodules)}>
          <option value="true">{t('repositoryForm.withSubmodules')}</option>
          <option value="false">{t('repositoryForm.withoutSubmodules')}</option>
        </Select>
      </Field>
      <Field label={t('proofSettings.protectedPaths')} path="protectedPaths" hint={t('proofSettings.protectedHint')}>
        <Textarea name="protected" rows={5} defaultValue={protectedPaths.join('\n')} {...verbatim} />
      </Field>
      <Field label={t('repositoryForm.testPaths')} path="testPaths" hint={t('repositoryForm.testPathsHint')}>
        <Textarea name="tests" rows={5} defaultValue={testPaths.join('\n')} {...verbatim} />
      </Field>
    </FormDialog>
  );
}

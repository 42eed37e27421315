import clsx from 'clsx';
import type { ClipboardEvent } from 'react';
import { useTranslations } from 'use-intl';
import { firstLine } from '@/domain/first-line';
import { findIssueAddress } from '@/domain/issue-link';
import { limits } from '@/domain/limits';
import type { Task } from '@/domain/task';
import { startIndex } from '@/domain/workflow';
import { api } from '@/store/api';
import { editDraft, readDraft, useDraftPart } from '@/store/drafts';
import { OpeningComposer } from '../chat/opening-composer';
import type { FileSource } from '../chat/suggestions';
import { useUploads } from '../chat/use-uploads';
import { ChosenIssue } from '../intake/chosen-issue';
import { IssueBaseField, TypedLinkNote } from '../intake/issue-fields';
import { IssuePicker } from '../intake/issue-picker';
import { Field, Input } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { Select } from '../kit/select';
import { RepositoryOffers } from '../proposal/repository-offers';
import { RaceFields } from '../race/form/race-fields';
import { RunnerLabelField } from '../runners/runner-label-field';
import { AgentField } from '../task/agent-field';
import { CheckFields } from './check-fields';
import { emptyForm, noIssue, type Relation, relations } from './new-task-draft';
import { RepositoryFields } from './repository-fields';
import { useCreateTask } from './use-create-task';
import { useNewTask } from './use-new-task';

function filesOfRepositories(chosen: { path: string; baseBranch?: string }[]): FileSource | null {
  const repositories = chosen.filter(({ path }) => path !== '');
  if (repositories.length === 0) return null;
  return { key: repositories, find: (query) => api.project.findFiles.query({ repositories, query }) };
}

function TitleField({ draft }: { draft: string }) {
  const t = useTranslations('newTask');
  const title = useDraftPart(draft, emptyForm, (fields) => fields.title);
  const suggested = useDraftPart(draft, emptyForm, ({ prompt }) => firstLine(prompt));
  return (
    <Field label={t('name')} path="title">
      <Input
        maxLength={limits.titleCharacters}
        placeholder={suggested || t('namePlaceholder')}
        value={title}
        onChange={(event) => editDraft(draft, emptyForm, { title: event.target.value })}
      />
    </Field>
  );
}

export default function NewTaskDialog({
  origin,
  asSubtask,
  onClose,
}: {
  origin?: Task;
  asSubtask?: boolean;
  onClose(): void;
}) {
  const t = useTranslations('newTask');
  const intake = useTranslations('intake');
  const form = useNewTask(origin, asSubtask);
  const { draft, fields, edit, workflows, workflow, stepId, startStepId, relation, agentId, forges } = form;
  const {
    issueUrl,
    issue,
    issueRepository,
    choices,
    chosenRepositories,
    repositoryIds,
    givenRepositories,
    inheritedChecks,
  } = form;
  const { isPull, isTaken, choosesRepositories, hasAgent, mayRace, isRace, mayChooseRunner } = form;
  const uploads = useUploads(draft);
  const { create, noteAcceptance } = useCreateTask(form, uploads, onClose);

  const chooseIssue = (url: string, change = {}) => edit({ ...noIssue, issueUrl: url, ...change });

  /** Into an empty description, the address of an issue stands for that issue. */
  function onPaste(event: ClipboardEvent) {
    const pasted = event.clipboardData.getData('text/plain').trim();
    const isEmpty = readDraft(draft, emptyForm).fields.prompt.trim() === '';
    if (!choosesRepositories || !isEmpty || !findIssueAddress(pasted, forges)) return;
    event.preventDefault();
    chooseIssue(pasted);
  }

  function submitLabel() {
    if (isTaken) return intake('openTask');
    if (isPull) return intake('prove');
    if (stepId !== startStepId || relation === 'after') return t('add');
    return t(isRace ? 'startRace' : 'start');
  }

  const issueTitleField = (
    <Field label={t('name')} path="title">
      <Input
        maxLength={limits.titleCharacters}
        placeholder={issue?.title}
        value={fields.issueTitle ?? issue?.title ?? ''}
        onChange={(event) => edit({ issueTitle: event.target.value })}
      />
    </Field>
  );

  return (
    <FormDialog
      title={t('title')}
      submitLabel={submitLabel()}
      action={create}
      onSubmit={() => create.run()}
      onClose={onClose}
    >
      {issueUrl && <ChosenIssue url={issueUrl} onRemove={() => edit(noIssue)} />}
      {hasAgent && (
        <div onPaste={onPaste}>
          <OpeningComposer
            required={!issueUrl}
            label={issueUrl ? intake('instructions') : t('prompt')}
            placeholder={issueUrl ? intake('instructionsPlaceholder') : t('promptPlaceholder')}
            place={{ draft, field: 'prompt' }}
            agentId={agentId}
            files={filesOfRepositories(
              origin || issueUrl ? givenRepositories.map(({ path }) => ({ path })) : chosenRepositories,
            )}
            uploads={uploads}
          />
        </div>
      )}
      {choosesRepositories && <TypedLinkNote draft={draft} onPick={(url) => chooseIssue(url, { prompt: '' })} />}
      {choosesRepositories && <IssuePicker repositoryId={repositoryIds[0]} onPick={chooseIssue} />}
      {!isTaken && (
        <div className={clsx('grid gap-4', hasAgent && !isRace && 'md:grid-cols-2')}>
          {hasAgent && !isRace && <AgentField value={agentId} onChange={(id) => edit({ agentId: id })} />}
          {issueUrl ? issueTitleField : <TitleField draft={draft} />}
        </div>
      )}
      {mayRace && (
        <RaceFields
          draft={fields}
          first={{ agentId, settings: fields.settings[agentId] ?? {} }}
          hasChecks={fields.checkLines.trim() !== '' || inheritedChecks.length > 0}
          onChange={edit}
          onChangeFirst={(first) =>
            edit({ agentId: first.agentId, settings: { ...fields.settings, [first.agentId]: first.settings } })
          }
        />
      )}
      {origin && (
        <Field label={t('relation')} hint={t('origin', { title: origin.title })}>
          <Select value={relation} onChange={(event) => edit({ relation: event.target.value as Relation })}>
            {(Object.keys(relations) as Relation[]).map((choice) => (
              <option key={choice} value={choice}>
                {t(`relations.${choice}`)}
              </option>
            ))}
          </Select>
        </Field>
      )}
      {choosesRepositories && (
        <RepositoryFields
          choices={choices}
          onChange={(changed) => edit({ repositories: changed })}
          onAccept={noteAcceptance}
        />
      )}
      {hasAgent && issueRepository && (
        <IssueBaseField
          path={issueRepository.path}
          value={fields.issueBase}
          onChange={(issueBase) => edit({ issueBase })}
        />
      )}
      {!isTaken &&
        givenRepositories.map(({ path }) => <RepositoryOffers key={path} root={path} onAccept={noteAcceptance} />)}
      {hasAgent && (
        <CheckFields
          checkLines={fields.checkLines}
          fixAttempts={fields.fixAttempts}
          inherited={inheritedChecks}
          onChange={edit}
        />
      )}
      {mayChooseRunner && (
        <RunnerLabelField value={fields.runnerLabel} onChange={(runnerLabel) => edit({ runnerLabel })} />
      )}
      <div className="grid gap-4 empty:hidden md:grid-cols-2">
        {workflows.length > 1 && !isTaken && (
          <Field label={t('workflow')}>
            <Select value={workflow?.id} onChange={(event) => edit({ workflowId: event.target.value })}>
              {workflows.map(({ id, name }) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
            </Select>
          </Field>
        )}
        {hasAgent && (
          <Field label={t('step')}>
            <Select value={stepId} onChange={(event) => edit({ stepId: event.target.value })}>
              {workflow?.steps.slice(0, startIndex(workflow) + 1).map(({ id, name }) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
            </Select>
          </Field>
        )}
      </div>
    </FormDialog>
  );
}

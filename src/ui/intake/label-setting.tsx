import { queryOptions, useQuery, useQueryClient } from '@tanstack/react-query';
import { Pencil, Tag, Trash2 } from 'lucide-react';
import { useEffect, useState } from 'react';
import { useTranslations } from 'use-intl';
import { type IssueLabel, TASKS_PER_POLL } from '@/domain/issue-label';
import { limits } from '@/domain/limits';
import type { Repository } from '@/domain/repository';
import { api, keyed } from '@/store/api';
import { useRuntime } from '@/store/runtime-store';
import { Button, IconButton } from '../kit/button';
import { ConfirmButton } from '../kit/confirm-button';
import { ErrorNote } from '../kit/feedback';
import { Field, type FormText, Input } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { Select } from '../kit/select';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { verbatim } from '../kit/verbatim';
import { useHasRole } from '../shell/me';
import { AgentField, useUsualAgentId } from '../task/agent-field';

const SHOWN_REFUSALS = 5;

type Rule = Parameters<typeof api.intake.setLabel.mutate>[0]['rule'];

const labelQuery = (repositoryId: string) =>
  queryOptions({ queryKey: ['issue-label', repositoryId], queryFn: () => api.intake.label.query({ repositoryId }) });

/** The label that makes tasks of a repository's issues. A repository that is on no forge shows nothing. */
export function LabelSetting({ repository }: { repository: Repository }) {
  const t = useTranslations('issueLabel');
  const queries = useQueryClient();
  const isOwner = useHasRole('owner');
  const [isEditing, setIsEditing] = useState(false);
  const { id: repositoryId, forgeId, name } = repository;
  const { data: current, error } = useQuery({ ...labelQuery(repositoryId), enabled: forgeId !== null });
  const agent = useRuntime(({ project }) => project.agents.find(({ id }) => id === current?.agentId)?.name);
  const workflow = useRuntime(({ project }) => project.workflows.find(({ id }) => id === current?.workflowId)?.name);
  // The server sends the repository anew whenever its label, or what that refused, changes.
  useEffect(() => {
    void queries.invalidateQueries(labelQuery(repository.id));
  }, [queries, repository]);
  if (!forgeId) return null;
  if (current === undefined) return <ErrorNote error={error} />;
  if (!current && !isOwner) return null;

  async function save(rule: Rule) {
    const saved = await api.intake.setLabel.mutate(keyed({ repositoryId, rule }));
    queries.setQueryData(labelQuery(repositoryId).queryKey, saved);
    toast.success(saved ? t('saved', { label: saved.label }) : t('stopped'));
  }

  return (
    <section aria-label={t('of', { name })} className="flex flex-col">
      {current ? (
        <div className="divide-y rounded-lg border text-xs">
          <div className="flex min-h-10 items-center gap-2 py-1 pr-1 pl-3">
            <Tag className="size-3.5 text-muted" />
            <p className="wrap-anywhere flex-1">
              {t('summary', { label: current.label })}
              <span className="text-muted">{[agent, workflow].map((part) => part && ` · ${part}`)}</span>
            </p>
            {isOwner && (
              <div className="flex shrink-0">
                <IconButton icon={Pencil} label={t('edit')} onClick={() => setIsEditing(true)} />
                <ConfirmButton
                  icon={Trash2}
                  label={t('stop')}
                  title={t('stop')}
                  description={t('stopHint')}
                  submitLabel={t('stopShort')}
                  onConfirm={() => save(null)}
                />
              </div>
            )}
          </div>
          {current.problem && (
            <p className="wrap-anywhere px-3 py-2 text-bad">{t('problem', { problem: current.problem })}</p>
          )}
          {current.refused.length > 0 && <Refusals refused={current.refused} />}
        </div>
      ) : (
        <Button icon={Tag} onClick={() => setIsEditing(true)} className="self-start">
          {t('add')}
        </Button>
      )}
      {isEditing && <LabelDialog current={current} onSave={save} onClose={() => setIsEditing(false)} />}
    </section>
  );
}

function Refusals({ refused }: Pick<IssueLabel, 'refused'>) {
  const t = useTranslations('issueLabel');
  const newestFirst = refused.toSorted((one, other) => other.number - one.number);
  return (
    <div className="wrap-anywhere flex flex-col gap-1 px-3 py-2">
      <p className="text-warn">{t('refused', { count: refused.length })}</p>
      <ul className="flex flex-col gap-1">
        {newestFirst.slice(0, SHOWN_REFUSALS).map(({ number, url, title, labelledBy, problem }) => (
          <li key={number}>
            <a
              href={url}
              target="_blank"
              rel="noreferrer"
              className="target inline-flex items-center text-accent hover:underline"
            >
              #{number} {title}
            </a>
            <span className="text-muted"> · {labelledBy ? t('setBy', { login: labelledBy }) : t('setByUnknown')}</span>
            {problem && <p className="text-muted">{problem}</p>}
          </li>
        ))}
      </ul>
      <p className="text-muted">{t('refusedHint')}</p>
    </div>
  );
}

interface LabelDialogProps {
  current: IssueLabel | null;
  onSave(rule: Rule): Promise<void>;
  onClose(): void;
}

function LabelDialog({ current, onSave, onClose }: LabelDialogProps) {
  const t = useTranslations();
  const workflows = useRuntime((state) => state.project.workflows);
  const usualAgentId = useUsualAgentId();
  const [agentId, setAgentId] = useState(current?.agentId ?? usualAgentId);
  const save = useAction(
    async (text: FormText) => {
      await onSave({ label: text('label'), agentId, workflow: text('workflow') });
      onClose();
    },
    { inline: true },
  );
  return (
    <FormDialog
      title={t('issueLabel.add')}
      description={t('issueLabel.hint')}
      submitLabel={t('common.save')}
      action={save}
      onSubmit={save.run}
      onClose={onClose}
    >
      <Field label={t('issueLabel.label')} hint={t('issueLabel.labelHint', { count: TASKS_PER_POLL })}>
        <Input
          name="label"
          required
          maxLength={limits.nameCharacters}
          defaultValue={current?.label ?? 'taskproof'}
          {...verbatim}
        />
      </Field>
      <div className="grid gap-4 md:grid-cols-2">
        <AgentField value={agentId} onChange={setAgentId} />
        <Field label={t('newTask.workflow')}>
          <Select name="workflow" defaultValue={current?.workflowId}>
            {workflows.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </Select>
        </Field>
      </div>
      <p className="rounded-lg bg-warn-wash px-3 py-2 text-xs">{t('issueLabel.authorCanEdit')}</p>
    </FormDialog>
  );
}

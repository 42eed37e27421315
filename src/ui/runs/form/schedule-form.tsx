import { Eraser, Lock, Sparkles } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { useTranslations } from 'use-intl';
import { limits } from '@/domain/limits';
import type { ScheduledTask } from '@/domain/run';
import { api } from '@/store/api';
import { BackLink } from '../../kit/back-link';
import { Button } from '../../kit/button';
import { EmptyState, FormErrorNote } from '../../kit/feedback';
import { Field, Input, Textarea } from '../../kit/field';
import { FormProblems } from '../../kit/form-problems';
import { toast } from '../../kit/toast';
import { useAction } from '../../kit/use-action';
import { useSendOnce } from '../../kit/use-send-once';
import { useHasRole } from '../../shell/me';
import { GraphPreview } from './graph-preview';
import { NodesSection } from './nodes-section';
import { ReviewSection } from './review-section';
import { inputOf, type ScheduleDraft } from './schedule-draft';
import { editOf } from './stored-schedule';
import { UnattendedWarning } from './unattended-warning';
import { useScheduleDraft } from './use-schedule-draft';
import { WhenSection } from './when-section';
import { WorkspaceFields } from './workspace-fields';

interface ScheduleFormProps {
  title: string;
  /** What is typed is kept under this name until it is sent. By default the form starts empty. */
  draftName?: string;
  initial?: ScheduleDraft;
  /** The schedule to change. Without it a new one is made. */
  edited?: ScheduledTask;
  backHref: string;
}

export function ScheduleForm({ title, draftName, initial, edited, backHref }: ScheduleFormProps) {
  const t = useTranslations('scheduleForm');
  const back = useTranslations('runs')('back');
  const router = useRouter();
  const { draft, edit, clear, requestKey, isBlank, fillInExample, startOver } = useScheduleDraft(draftName, initial);
  const sendOnce = useSendOnce(draftName ?? 'new schedule');
  const [firstKey] = useState(requestKey);
  const isNow = draft.type === 'now';
  const save = useAction(
    async () => {
      const { id } = await sendOnce((key) =>
        edited
          ? api.schedules.edit.mutate({ ...editOf(draft, edited), requestKey: key })
          : api.schedules.create.mutate({ ...inputOf(draft), requestKey: key }),
      );
      router.push(`/tasks/${id}`);
      clear(requestKey);
      if (edited) toast.success(t('saved'));
      else toast.success(t(isNow ? 'started' : 'created'));
    },
    { inline: true },
  );
  const startsRun = isNow && edited?.schedule.type !== 'now';
  const saveLabel = t(edited ? 'save' : 'submit');
  if (!useHasRole('member')) return <EmptyState icon={Lock} title={t('forbiddenTitle')} hint={t('forbiddenHint')} />;
  return (
    <FormProblems error={save.error}>
      <form
        className="flex min-h-0 flex-1 flex-col"
        onSubmit={(event) => {
          event.preventDefault();
          void save.run();
        }}
      >
        <header className="flex min-h-13 shrink-0 items-center gap-1 border-b pr-2.5 pl-0.5 md:pl-2.5">
          <BackLink href={backHref} label={back} />
          <h1 className="mr-auto truncate font-semibold text-sm">{title}</h1>
          <Button variant="ghost" icon={isBlank ? Sparkles : Eraser} onClick={isBlank ? fillInExample : startOver}>
            {t(isBlank ? 'example' : 'clear')}
          </Button>
        </header>
        <div className="flex-1 overflow-y-auto">
          <div className="mx-auto flex max-w-5xl items-start gap-8 p-4 md:p-8">
            <div className="flex min-w-0 flex-1 flex-col gap-6">
              {edited && !save.busy && draft.revision !== edited.revision ? (
                <DraftNotice text={t('editedMeanwhile')} onDiscard={startOver}>
                  <Button onClick={() => edit({ revision: edited.revision })}>{t('keepMine')}</Button>
                </DraftNotice>
              ) : (
                edited &&
                requestKey &&
                requestKey === firstKey && <DraftNotice text={t('earlierDraft')} onDiscard={startOver} />
              )}
              <div className="flex flex-col gap-4">
                <Field label={t('name')} path="name">
                  <Input
                    required
                    maxLength={limits.nameCharacters}
                    value={draft.name}
                    onChange={(event) => edit({ name: event.target.value })}
                  />
                </Field>
                <Field path="prompt" label={t('goal')} hint={t('goalHint')}>
                  <Textarea
                    required
                    rows={2}
                    value={draft.prompt}
                    onChange={(event) => edit({ prompt: event.target.value })}
                  />
                </Field>
                {edited ? <p className="text-muted">{t('editHint')}</p> : <WorkspaceFields draft={draft} edit={edit} />}
              </div>
              <NodesSection draft={draft} edit={edit} />
              <GraphPreview nodes={draft.nodes} className="xl:hidden" />
              <WhenSection draft={draft} edit={edit} />
              <ReviewSection draft={draft} edit={edit} hasChecks={!edited} />
              <UnattendedWarning draft={draft} />
            </div>
            <GraphPreview nodes={draft.nodes} className="sticky top-8 w-96 shrink-0 max-xl:hidden" />
          </div>
        </div>
        <footer className="flex shrink-0 justify-end gap-x-4 gap-y-2 border-t px-4 pt-2.5 pb-[max(0.625rem,env(safe-area-inset-bottom))] max-md:flex-col md:items-center">
          <FormErrorNote />
          <Button type="submit" variant="primary" busy={save.busy} className="min-w-28">
            {startsRun ? t('submitNow') : saveLabel}
          </Button>
        </footer>
      </form>
    </FormProblems>
  );
}

function DraftNotice({ text, onDiscard, children }: { text: string; onDiscard(): void; children?: ReactNode }) {
  const t = useTranslations('scheduleForm');
  return (
    <div role="status" className="flex flex-wrap items-center gap-2 rounded-lg bg-warn-wash py-2 pr-2 pl-3">
      <p className="min-w-48 flex-1">{text}</p>
      <Button onClick={onDiscard}>{t('discardDraft')}</Button>
      {children}
    </div>
  );
}

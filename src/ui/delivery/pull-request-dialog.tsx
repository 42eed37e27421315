import { Eye } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { AppError } from '@/domain/error';
import { api, keyed } from '@/store/api';
import { readDraft, useDraft } from '@/store/drafts';
import { rememberTasks } from '@/store/runtime-store';
import { workIdOf } from '@/store/work-id';
import { Button } from '../kit/button';
import { Checkbox } from '../kit/checkbox';
import { QueryFallback } from '../kit/feedback';
import { Field, Input, Textarea } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { useIsTouch } from '../kit/use-media';
import type { ActionDialogProps } from './action-dialog';
import { BranchRoute } from './branch-route';
import { ReadinessNote } from './readiness-note';
import { useDescription } from './use-description';
import { useRemedy } from './use-remedy';

interface PullRequestText {
  title: string;
  body: string;
  isDraft: boolean;
}

/** Only what was touched, so that saving leaves a colleague's edit of another field as it is. */
interface Typed extends Partial<PullRequestText> {
  /** The text of the first try to open it, which may have reached the forge though it seemed to fail. */
  firstSent?: string;
}

const nothingTyped: Typed = {};

/** Opens a pull request, edits the open one, or marks a draft ready. */
export default function PullRequestDialog({ task, delivery: { repositoryId }, action, onClose }: ActionDialogProps) {
  const t = useTranslations('pullRequestDialog');
  const isTouch = useIsTouch();
  const address = { taskId: task.id, repositoryId };
  const description = useDescription(task.id, repositoryId);
  const described = description.data;
  const draftName = `pull request ${workIdOf(task.id)} ${repositoryId}`;
  const { fields, edit, clear } = useDraft(draftName, nothingTyped);
  const { firstSent, ...typed } = fields;
  const forget = () => clear(readDraft(draftName, nothingTyped).requestKey);
  const isNew = described ? described.number === null : action === 'open';
  const purpose = isNew ? 'open' : action === 'markReady' ? 'markReady' : 'edit';
  const text = described && {
    title: typed.title ?? described.title,
    body: typed.body ?? described.body,
    isDraft: typed.isDraft ?? described.isDraft,
  };

  async function openNew(wanted: PullRequestText) {
    const sent = JSON.stringify(wanted);
    edit({ firstSent: firstSent ?? sent });
    const [result] = await api.pullRequests.open.mutate(keyed({ ...address, ...wanted, message: wanted.title }));
    // There is also nothing to do when an earlier try has opened it.
    if (result?.outcome === 'nothing_to_do' && (await api.pullRequests.describe.query(address)).number === null) {
      throw new AppError('validation', t('nothingToOpen'));
    }
    // Opening leaves the text of one that exists as it is.
    if (firstSent && firstSent !== sent) await save(wanted);
  }

  async function save(changes: Partial<PullRequestText>) {
    rememberTasks([await api.pullRequests.edit.mutate(keyed({ ...address, ...changes }))]);
  }

  const submit = useAction(
    async () => {
      if (!text) return description.refetch();
      if (purpose === 'open') await openNew(text);
      else await save(purpose === 'markReady' ? { ...typed, isDraft: false } : typed);
      forget();
      toast.success(t(`${purpose}.done`));
      onClose();
    },
    { inline: true },
  );
  const remedy = useRemedy(task.id, purpose === 'open' && submit.error, onClose);
  const isEdited = described && (text?.title !== described.title || text.body !== described.body);

  return (
    <FormDialog
      title={t(`${purpose}.title`)}
      description={t(`${purpose}.hint`)}
      submitLabel={purpose === 'open' && text?.isDraft ? t('openDraft') : t(`${purpose}.submit`)}
      action={{ busy: submit.busy || description.isLoading, error: submit.error }}
      remedy={remedy}
      onSubmit={() => submit.run()}
      onClose={onClose}
    >
      {described && text ? (
        <>
          <BranchRoute {...described} />
          {purpose !== 'edit' && <ReadinessNote task={task} />}
          <Field label={t('name')} path="title">
            <Input
              required
              autoFocus={!isTouch}
              readOnly={submit.busy}
              value={text.title}
              onChange={(event) => edit({ title: event.target.value })}
            />
          </Field>
          <Field
            label={t('body')}
            path="body"
            hint={
              <span className="flex gap-1.5">
                <Eye className="mt-px size-3.5" />
                {t(described.isPrivate ? 'receipt.private' : 'receipt.public', { path: described.path })}
              </span>
            }
          >
            <Textarea
              rows={isTouch ? 4 : 7}
              readOnly={submit.busy}
              value={text.body}
              onChange={(event) => edit({ body: event.target.value })}
            />
          </Field>
          <div className="flex min-h-8 items-center gap-2 empty:hidden">
            {purpose !== 'markReady' && (
              <Checkbox label={t('draft')} checked={text.isDraft} onChange={(isDraft) => edit({ isDraft })} />
            )}
            {isEdited && (
              <Button
                variant="ghost"
                onClick={() => edit({ title: undefined, body: undefined })}
                className="-mr-3 ml-auto"
              >
                {t('discard')}
              </Button>
            )}
          </div>
        </>
      ) : (
        <div className="flex min-h-64">
          <QueryFallback query={description} />
        </div>
      )}
    </FormDialog>
  );
}

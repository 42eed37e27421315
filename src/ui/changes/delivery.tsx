import { useQueryClient } from '@tanstack/react-query';
import { Check, ChevronDown, GitCommitHorizontal, GitMerge, GitPullRequest, Send, Upload } from 'lucide-react';
import { Suspense, useState } from 'react';
import { useTranslations } from 'use-intl';
import { serverErrorIn } from '@/domain/api-error';
import { LOOSE_FILES } from '@/domain/diff';
import type { Task } from '@/domain/task';
import { api, keyed } from '@/store/api';
import { Button, IconButton } from '../kit/button';
import { Field, Input } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { Menu } from '../kit/menu';
import { onDemand, RetryButton } from '../kit/on-demand';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { withReceiptMessages } from '../proof/receipt-messages';
import { filesKey } from '../workspace/use-workspace-access';
import { useChanges } from './use-changes';

const VerdictNote = onDemand(
  () => withReceiptMessages(import('../proof/verdict-note')),
  (_props, retry) => <RetryButton retry={retry} />,
);

const icons = { commit: GitCommitHorizontal, push: Upload, pullRequest: GitPullRequest };
type Kind = keyof typeof icons | 'merge';

export function DeliveryButtons({ task, isReady }: { task: Task; isReady: boolean }) {
  const t = useTranslations('delivery');
  const [kind, setKind] = useState<Kind | null>(null);
  const groups = useChanges({ taskId: task.id, isReady }).data ?? [];
  const changed = groups.filter(({ repositoryId, total }) => repositoryId !== LOOSE_FILES && total > 0);
  const isMerged = changed.length > 0 && changed.every((group) => group.isMerged);
  const items = (Object.keys(icons) as (keyof typeof icons)[]).map((name) => ({
    label: t(`${name}.action`),
    icon: icons[name],
    onSelect: () => setKind(name),
  }));
  return (
    <div className="flex shrink-0">
      {/* Not `disabled` once merged: the focus comes back here when the dialog closes. */}
      <Button
        icon={isMerged ? Check : GitMerge}
        disabled={!isReady}
        aria-disabled={isMerged || undefined}
        onClick={isMerged ? undefined : () => setKind('merge')}
        className="rounded-r-none aria-disabled:cursor-default aria-disabled:text-muted"
      >
        {t(isMerged ? 'merged' : 'merge.action')}
      </Button>
      <Menu
        trigger={
          <IconButton
            variant="secondary"
            icon={ChevronDown}
            label={t('more')}
            disabled={!isReady}
            className="-ml-px rounded-l-none"
          />
        }
        groups={[{ items }]}
      />
      {kind && <DeliveryDialog task={task} kind={kind} onClose={() => setKind(null)} />}
    </div>
  );
}

function DeliveryDialog({ task, kind, onClose }: { task: Task; kind: Kind; onClose(): void }) {
  const t = useTranslations();
  const queries = useQueryClient();
  const deliver = useAction(
    async (message: string) => {
      for (const result of await api.workspace[kind].mutate({
        taskId: task.id,
        message: message.trim() || undefined,
      })) {
        const view = { label: t('delivery.view'), onClick: () => open(result.detail, '_blank', 'noreferrer') };
        const options = result.outcome === 'opened' && result.detail ? { action: view } : {};
        toast[result.outcome === 'nothing_to_do' ? 'info' : 'success'](
          t(`delivery.outcome.${result.outcome}`, { ...result }),
          options,
        );
      }
      // A merge can move the base branch without touching a watched file.
      void queries.invalidateQueries({ queryKey: filesKey(task.id) });
      onClose();
    },
    { inline: true },
  );
  const refusal = serverErrorIn(deliver.error);
  const forward = useAction(async (problem: string) => {
    await api.chat.send.mutate(keyed({ taskId: task.id, text: t('delivery.toAgent', { problem }) }));
    toast.success(t('review.sent'));
    onClose();
  });

  const message = kind !== 'push' && (
    <Field label={t('delivery.message')}>
      <Input name="message" defaultValue={task.title} />
    </Field>
  );
  const toAgent = (refusal?.code === 'conflict' || refusal?.code === 'precondition') && (
    <Button icon={Send} busy={forward.busy} onClick={() => forward.run(refusal.message)}>
      {t('delivery.sendToAgent')}
    </Button>
  );
  return (
    <FormDialog
      title={t(`delivery.${kind}.title`)}
      description={t(`delivery.${kind}.hint`)}
      submitLabel={t(`delivery.${kind}.title`)}
      action={deliver}
      remedy={toAgent}
      onSubmit={(text) => deliver.run(text('message'))}
      onClose={onClose}
    >
      <Suspense>{(kind === 'merge' || kind === 'pullRequest') && <VerdictNote task={task} />}</Suspense>
      {message}
    </FormDialog>
  );
}

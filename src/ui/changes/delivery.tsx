import { ChevronDown, GitCommitHorizontal, GitMerge, GitPullRequest, Send, Upload } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { serverErrorIn } from '@/domain/api-error';
import type { Task } from '@/domain/task';
import { api, keyed } from '@/store/api';
import { Button, IconButton } from '../kit/button';
import { Field, Input } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { Menu } from '../kit/menu';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';

const icons = { commit: GitCommitHorizontal, push: Upload, pullRequest: GitPullRequest };
type Kind = keyof typeof icons | 'merge';

export function DeliveryButtons({ task, disabled }: { task: Task; disabled: boolean }) {
  const t = useTranslations('delivery');
  const [kind, setKind] = useState<Kind | null>(null);
  const items = (Object.keys(icons) as (keyof typeof icons)[]).map((name) => ({
    label: t(`${name}.action`),
    icon: icons[name],
    onSelect: () => setKind(name),
  }));
  return (
    <div className="flex shrink-0">
      <Button icon={GitMerge} disabled={disabled} onClick={() => setKind('merge')} className="rounded-r-none">
        {t('merge.action')}
      </Button>
      <Menu
        trigger={
          <IconButton
            variant="secondary"
            icon={ChevronDown}
            label={t('more')}
            disabled={disabled}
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
  const deliver = useAction(
    async (message: string) => {
      for (const result of await api.workspace[kind].mutate({
        taskId: task.id,
        message: message.trim() || undefined,
      })) {
        const view = { label: t('delivery.view'), onClick: () => open(result.detail, '_blank', 'noreferrer') };
        const options = result.outcome === 'opened' && result.detail ? { action: view, duration: 30_000 } : {};
        toast[result.outcome === 'nothing_to_do' ? 'info' : 'success'](
          t(`delivery.outcome.${result.outcome}`, { ...result }),
          options,
        );
      }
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
      {message}
    </FormDialog>
  );
}

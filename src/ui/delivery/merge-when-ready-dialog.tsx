import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { MergeMethod } from '@/domain/pull-request';
import { api, keyed } from '@/store/api';
import { rememberTasks } from '@/store/runtime-store';
import { QueryFallback } from '../kit/feedback';
import { Field } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { Select } from '../kit/select';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import type { ActionDialogProps } from './action-dialog';
import { BranchRoute } from './branch-route';
import { ReadinessNote } from './readiness-note';
import { useDescription } from './use-description';

export default function MergeWhenReadyDialog({ task, delivery, onClose }: ActionDialogProps) {
  const t = useTranslations('mergeWhenReady');
  const { repositoryId, pullRequest } = delivery;
  const description = useDescription(task.id, repositoryId);
  const described = description.data;
  const [chosen, setChosen] = useState<MergeMethod>();
  const method = chosen ?? described?.mergeMethods[0];
  const ask = useAction(
    async () => {
      if (!described) return description.refetch();
      const input = { taskId: task.id, repositoryId, isOn: true, method };
      rememberTasks([await api.pullRequests.mergeWhenReady.mutate(keyed(input))]);
      toast.success(t('done'));
      onClose();
    },
    { inline: true },
  );
  return (
    <FormDialog
      title={t('title')}
      description={t('hint')}
      submitLabel={t('title')}
      action={{ busy: ask.busy || description.isLoading, error: ask.error }}
      onSubmit={() => ask.run()}
      onClose={onClose}
    >
      {described ? (
        <>
          {pullRequest?.isOurs && <BranchRoute {...described} />}
          <ReadinessNote task={task} />
          {method && (
            <Field label={t('how')} hint={t(`method.${method}.hint`)}>
              <Select value={method} onChange={(event) => setChosen(event.target.value as MergeMethod)}>
                {described.mergeMethods.map((name) => (
                  <option key={name} value={name}>
                    {t(`method.${name}.name`)}
                  </option>
                ))}
              </Select>
            </Field>
          )}
          <p>{t(pullRequest?.isOurs ? 'laterWorkWarning' : 'laterCommitsWarning')}</p>
        </>
      ) : (
        <div className="flex min-h-48">
          <QueryFallback query={description} />
        </div>
      )}
    </FormDialog>
  );
}

import { Link2, Pencil } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useTranslations } from 'use-intl';
import { limits } from '@/domain/limits';
import type { Task } from '@/domain/task';
import { api, keyed } from '@/store/api';
import { rememberTasks } from '@/store/runtime-store';
import { Field, type FormText, Input } from '../kit/field';
import { FormButton } from '../kit/form-button';
import { TaskPicker } from '../task/task-picker';

export function ObservedActions({ task: { id: taskId, title } }: { task: Task }) {
  const t = useTranslations('observed');
  const save = useTranslations('common')('save');
  const router = useRouter();
  async function rename(text: FormText) {
    rememberTasks([await api.tasks.edit.mutate(keyed({ taskId, title: text('title') }))]);
  }
  async function link(text: FormText) {
    const toTaskId = text('task');
    rememberTasks([await api.observed.link.mutate(keyed({ taskId, toTaskId }))]);
    router.push(`/tasks/${toTaskId}`);
  }
  return (
    <div className="flex gap-2 max-md:*:flex-1">
      <FormButton icon={Pencil} label={t('rename')} submitLabel={save} onSubmit={rename}>
        <Field label={t('name')}>
          <Input name="title" required maxLength={limits.titleCharacters} defaultValue={title} />
        </Field>
      </FormButton>
      <FormButton
        icon={Link2}
        label={t('link')}
        description={t('linkHint')}
        submitLabel={t('linkAction')}
        onSubmit={link}
      >
        <TaskPicker exceptId={taskId} />
      </FormButton>
    </div>
  );
}

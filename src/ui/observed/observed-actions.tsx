import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Link2, Pencil } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { limits } from '@/domain/limits';
import type { Task } from '@/domain/task';
import { api, keyed } from '@/store/api';
import { rememberTasks } from '@/store/runtime-store';
import { Button } from '../kit/button';
import { ErrorNote } from '../kit/feedback';
import { Field, Input, Select } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { useAction } from '../kit/use-action';
import { useDebounced } from '../kit/use-debounced';

interface DialogProps {
  task: Task;
  onClose(): void;
}

export function ObservedActions({ task }: { task: Task }) {
  const t = useTranslations('observed');
  const [dialog, setDialog] = useState<'rename' | 'link' | null>(null);
  const close = () => setDialog(null);
  return (
    <div className="flex gap-2 max-md:*:flex-1">
      <Button icon={Pencil} onClick={() => setDialog('rename')}>
        {t('rename')}
      </Button>
      <Button icon={Link2} onClick={() => setDialog('link')}>
        {t('link')}
      </Button>
      {dialog === 'rename' && <RenameDialog task={task} onClose={close} />}
      {dialog === 'link' && <LinkDialog task={task} onClose={close} />}
    </div>
  );
}

function RenameDialog({ task, onClose }: DialogProps) {
  const t = useTranslations();
  const rename = useAction(
    async (title: string) => {
      rememberTasks([await api.tasks.edit.mutate(keyed({ taskId: task.id, title }))]);
      onClose();
    },
    { inline: true },
  );
  return (
    <FormDialog
      title={t('observed.rename')}
      submitLabel={t('common.save')}
      action={rename}
      onSubmit={(text) => rename.run(text('title'))}
      onClose={onClose}
    >
      <Field label={t('observed.name')}>
        <Input name="title" required maxLength={limits.titleCharacters} defaultValue={task.title} />
      </Field>
    </FormDialog>
  );
}

function LinkDialog({ task, onClose }: DialogProps) {
  const t = useTranslations('observed');
  const router = useRouter();
  const [typed, setTyped] = useState('');
  const search = useDebounced(typed);
  const found = useQuery({
    queryKey: ['link search', search],
    queryFn: () => api.tasks.list.query({ search }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const link = useAction(
    async (toTaskId: string) => {
      rememberTasks([await api.observed.link.mutate(keyed({ taskId: task.id, toTaskId }))]);
      router.push(`/tasks/${toTaskId}`);
    },
    { inline: true },
  );
  return (
    <FormDialog
      title={t('link')}
      description={t('linkHint')}
      submitLabel={t('linkAction')}
      action={link}
      onSubmit={(text) => link.run(text('task'))}
      onClose={onClose}
    >
      <Field label={t('find')}>
        <Input type="search" maxLength={200} value={typed} onChange={(event) => setTyped(event.target.value)} />
      </Field>
      <Field label={t('task')}>
        <Select name="task" required>
          {found.data?.items
            .filter(({ id }) => id !== task.id)
            .map(({ id, title }) => (
              <option key={id} value={id}>
                {title}
              </option>
            ))}
        </Select>
      </Field>
      <ErrorNote error={found.error} />
    </FormDialog>
  );
}

import { usePathname, useRouter } from 'next/navigation';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { api, keyed } from '@/store/api';
import { ConfirmDialog } from '../kit/confirm-dialog';
import { toast } from '../kit/toast';
import { replacePage } from '../kit/use-close-on-back';

export default function DeleteTaskDialog({ task, onClose }: { task: Task; onClose(): void }) {
  const t = useTranslations();
  const router = useRouter();
  const pathname = usePathname();
  async function remove() {
    await api.tasks.delete.mutate(keyed({ taskId: task.id }));
    toast.success(t('task.done.delete'));
    if (pathname.startsWith('/tasks/') && location.pathname === pathname) replacePage(() => router.replace('/'));
  }
  return (
    <ConfirmDialog
      title={t('taskDialogs.deleteTitle')}
      description={t('taskDialogs.deleteHint', { title: task.title })}
      submitLabel={t('taskDialogs.deleteAction')}
      onConfirm={remove}
      onClose={onClose}
    />
  );
}

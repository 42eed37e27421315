import { Copy, Download, Ellipsis, Eye, GitBranch, Pencil, Trash2 } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { Workflow } from '@/domain/workflow';
import { outlineOf } from '@/domain/workflow-file';
import { api, keyed } from '@/store/api';
import { rememberWorkflow } from '@/store/runtime-store';
import { IconButton } from '../kit/button';
import { ConfirmDialog } from '../kit/confirm-dialog';
import { Link } from '../kit/link';
import { Menu, type MenuItem } from '../kit/menu';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { useHasRole } from '../shell/me';
import { downloadWorkflow } from './download-workflow';
import { Completion, StepStrip } from './step-strip';

export function WorkflowRow({ workflow }: { workflow: Workflow }) {
  const t = useTranslations('workflows');
  const { id, name, description, synced } = workflow;
  const steps = outlineOf(workflow);
  return (
    <li aria-label={name} className="relative px-4 py-3.5 first:rounded-t-xl last:rounded-b-xl hover:bg-wash">
      <h2 className="wrap-anywhere pr-9 font-medium">
        <Link href={`/workflows/${id}`} className="after:absolute after:inset-0">
          {name}
        </Link>
      </h2>
      {description && <p className="wrap-anywhere mt-0.5 line-clamp-2 pr-9 text-muted">{description}</p>}
      <div className="mt-2.5">
        <StepStrip steps={steps} />
      </div>
      <p className="wrap-anywhere mt-2.5 flex flex-wrap gap-x-4 gap-y-1 text-muted text-xs">
        <Completion steps={steps} />
        {synced && (
          <span className="flex gap-1">
            <GitBranch className="mt-px size-3.5" /> {t('syncedFrom', { file: synced.file })}
          </span>
        )}
      </p>
      <div className="absolute top-2 pointer-coarse:top-1 right-2 pointer-coarse:right-1">
        <WorkflowMenu workflow={workflow} />
      </div>
    </li>
  );
}

function WorkflowMenu({ workflow }: { workflow: Workflow }) {
  const t = useTranslations('workflows');
  const router = useRouter();
  const { id: workflowId, name } = workflow;
  const isMember = useHasRole('member');
  const mayEdit = isMember && !workflow.synced;
  const [isDeleting, setIsDeleting] = useState(false);
  const download = useAction(() => downloadWorkflow(workflow));
  const duplicate = useAction(async () => {
    const copy = await api.workflows.duplicate.mutate(keyed({ workflowId }));
    rememberWorkflow(copy);
    toast.success(t('duplicated', { name: copy.name }));
  });
  const open = () => router.push(`/workflows/${workflowId}`);
  const items: MenuItem[] = [
    mayEdit ? { label: t('edit'), icon: Pencil, onSelect: open } : { label: t('view'), icon: Eye, onSelect: open },
    ...(isMember ? [{ label: t('duplicate'), icon: Copy, onSelect: () => duplicate.run() }] : []),
    { label: t('export'), icon: Download, onSelect: () => download.run() },
  ];
  const remove: MenuItem = { label: t('deleteItem'), icon: Trash2, danger: true, onSelect: () => setIsDeleting(true) };
  return (
    <>
      <Menu
        trigger={<IconButton icon={Ellipsis} label={t('actions', { name })} busy={download.busy || duplicate.busy} />}
        groups={mayEdit ? [{ items }, { items: [remove] }] : [{ items }]}
      />
      {isDeleting && (
        <ConfirmDialog
          title={t('deleteTitle', { name })}
          description={t('deleteHint')}
          submitLabel={t('delete')}
          onConfirm={() => api.workflows.delete.mutate(keyed({ workflowId }))}
          onClose={() => setIsDeleting(false)}
        />
      )}
    </>
  );
}

import clsx from 'clsx';
import { ChevronLeft, ChevronRight, Copy } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { useTranslations } from 'use-intl';
import type { Workflow } from '@/domain/workflow';
import { api, keyed } from '@/store/api';
import { rememberWorkflow } from '@/store/runtime-store';
import { buttonClass, IconButton } from '../kit/button';
import { Link } from '../kit/link';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { useIsPhone } from '../kit/use-media';
import { useHasRole } from '../shell/me';
import { useEditor, useNameOf } from './editor-context';

interface EditorHeaderProps {
  stored: Workflow | undefined;
  isDirty: boolean;
  leadsToOverview: boolean;
  children: ReactNode;
}

export function EditorHeader({ stored, isDirty, leadsToOverview, children }: EditorHeaderProps) {
  const t = useTranslations('editor');
  const { edit, select } = useEditor();
  const nameOf = useNameOf();
  const router = useRouter();
  const isMember = useHasRole('member');
  const duplicate = useAction(async (workflowId: string) => {
    const copy = await api.workflows.duplicate.mutate(keyed({ workflowId }));
    rememberWorkflow(copy);
    toast.success(t('duplicated'));
    router.push(`/workflows/${copy.id}`);
  });
  return (
    <header className="flex min-h-13 shrink-0 items-center gap-1.5 border-b px-1 md:px-4">
      {leadsToOverview ? (
        <IconButton icon={ChevronLeft} label={t('allSteps')} onClick={() => select(null)} />
      ) : (
        <ListLink />
      )}
      <h1 className="mr-auto truncate font-semibold text-[17px] md:text-sm">{nameOf(edit.draft)}</h1>
      {stored && isMember && !isDirty && (
        <IconButton icon={Copy} label={t('duplicate')} busy={duplicate.busy} onClick={() => duplicate.run(stored.id)} />
      )}
      {children}
    </header>
  );
}

function ListLink() {
  const t = useTranslations('editor');
  const link = { href: '/workflows', 'aria-label': t('allWorkflows') };
  if (useIsPhone()) {
    return (
      <Link {...link} className={clsx(buttonClass('ghost'), 'min-w-8')}>
        <ChevronLeft />
      </Link>
    );
  }
  return (
    <Link {...link} className="target flex items-center gap-1.5 rounded-md text-muted text-sm hover:text-ink">
      {t('workflows')} <ChevronRight className="size-3.5" />
    </Link>
  );
}

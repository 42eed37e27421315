'use client';

import clsx from 'clsx';
import { SearchX } from 'lucide-react';
import { usePathname, useSearchParams } from 'next/navigation';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { WorkflowDraft } from '@/domain/workflow';
import { workflowTemplates } from '@/domain/workflow-templates';
import { useRuntime } from '@/store/runtime-store';
import { buttonClass } from '../kit/button';
import { EmptyState } from '../kit/feedback';
import { Link } from '../kit/link';
import { newStep } from './draft';
import { Editor } from './editor';
import { freeName } from './free-name';
import { useUnsavedEdit } from './use-edit';

export function EditorScreen() {
  // The page is one prerendered shell, so its params hold only a placeholder.
  const workflowId = usePathname().split('/')[2] ?? '';
  const template = useSearchParams().get('template') ?? '';
  if (workflowId === 'new') return <NewWorkflow key={template} template={template} />;
  return <StoredWorkflow key={workflowId} workflowId={workflowId} />;
}

function NewWorkflow({ template }: { template: string }) {
  const t = useTranslations('editor');
  const [source] = useState((): WorkflowDraft => {
    const chosen = new Map(Object.entries(workflowTemplates)).get(template) ?? {
      name: t('newWorkflow'),
      description: '',
      prompt: '',
      profile: null,
      kept: {},
      steps: [
        newStep('first', t('blankSteps.first')),
        { ...newStep('last', t('blankSteps.last')), completeTaskOnEnter: true },
      ],
    };
    return { ...chosen, name: freeName(chosen.name, useRuntime.getState().project.workflows) };
  });
  return <Editor editKey={`new ${template}`} source={source} stored={undefined} />;
}

function StoredWorkflow({ workflowId }: { workflowId: string }) {
  const t = useTranslations('editor');
  const editKey = `stored ${workflowId}`;
  const stored = useRuntime(({ project }) => project.workflows.find(({ id }) => id === workflowId));
  const unsaved = useUnsavedEdit(editKey);
  const source = stored ?? unsaved?.base.content;
  if (source) return <Editor editKey={editKey} source={source} stored={stored} />;
  return (
    <EmptyState icon={SearchX} title={t('goneTitle')} hint={t('goneHint')}>
      <Link href="/workflows" className={clsx(buttonClass('secondary'), 'px-3')}>
        {t('allWorkflows')}
      </Link>
    </EmptyState>
  );
}

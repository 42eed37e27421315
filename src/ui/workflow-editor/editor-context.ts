import { createContext, use } from 'react';
import { useTranslations } from 'use-intl';
import type { Step } from '@/domain/workflow';
import type { Fault } from '@/domain/workflow-faults';
import type { Edit } from './draft';

/** A step, or the workflow's own settings. Null is the overview on a phone, and the settings on a desktop. */
export type Selection = { stepId: string } | 'settings' | null;

export interface EditorState {
  edit: Edit;
  faults: Fault[];
  isReadOnly: boolean;
  /** Read-only, or being saved. */
  isLocked: boolean;
  selectedStepId: string | undefined;
  select(selection: Selection): void;
  apply(change: (edit: Edit) => Edit): void;
}

export const EditorContext = createContext<EditorState | null>(null);

export function useEditor() {
  const editor = use(EditorContext);
  if (!editor) throw new Error('useEditor needs an Editor above it.');
  return editor;
}

/** A name can be empty while it is being typed. */
export function useNameOf() {
  const t = useTranslations('editor');
  return (named: { name: string } | undefined) => named?.name.trim() || t('untitled');
}

export interface StepSectionProps {
  step: Step;
  change(fields: Partial<Step>): void;
}

import { CircleAlert, CircleCheck, CirclePlay } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { completesTask, type Step, startIndex } from '@/domain/workflow';
import { stepColour } from '../kit/step-colour';
import { useEditor } from './editor-context';

export function StepDot({ color }: Pick<Step, 'color'>) {
  return <span className="size-2.5 shrink-0 rounded-full bg-edge" style={{ backgroundColor: stepColour(color) }} />;
}

/** Whether tasks start in a step, and whether it completes them. */
export function RoleMarks({ step, iconsOnly }: { step: Step; iconsOnly?: boolean }) {
  const t = useTranslations('editorSteps');
  const { draft } = useEditor().edit;
  const marks = [
    { word: t('start'), icon: CirclePlay, tone: 'text-accent', applies: draft.steps[startIndex(draft)] === step },
    { word: t('completes'), icon: CircleCheck, tone: 'text-good', applies: completesTask(draft, step) },
  ].filter(({ applies }) => applies);
  return marks.map(({ word, icon: Icon, tone }) => (
    <span key={word} title={word} className={`flex shrink-0 items-center gap-1 font-normal text-xs ${tone}`}>
      <Icon className="size-3.5" />
      <span className={iconsOnly || marks.length > 1 ? 'sr-only' : undefined}>{word}</span>
    </span>
  ));
}

/** Without a step, for the workflow's own faults. */
export function FaultMark({ stepId }: { stepId?: string }) {
  const t = useTranslations('editorSteps');
  if (!useEditor().faults.some((fault) => fault.stepId === stepId)) return null;
  return <CircleAlert role="img" aria-label={t('faulty')} className="size-3.5 text-bad" />;
}

import { CircleMinus, CirclePlus, Replace } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { ImportPreview } from '@/domain/workflow-file';
import { Badge } from '../kit/badge';
import { Completion, StepStrip } from './step-strip';
import { Warnings } from './warnings';

const looks = {
  willCreate: { icon: CirclePlus, tone: 'accent' },
  willReplace: { icon: Replace, tone: 'warn' },
  willSkip: { icon: CircleMinus, tone: 'neutral' },
} as const;

function outcomeOf(isSkipped: boolean, replaces: boolean) {
  if (isSkipped) return 'willSkip';
  return replaces ? 'willReplace' : 'willCreate';
}

function Outcome({ outcome }: { outcome: keyof typeof looks }) {
  const t = useTranslations('workflowFiles');
  return <Badge {...looks[outcome]}>{t(outcome)}</Badge>;
}

export function ImportPreviewList({ preview }: { preview: ImportPreview }) {
  const t = useTranslations('workflowFiles');
  return (
    <>
      <ul className="divide-y rounded-lg border empty:hidden">
        {preview.workflows.map(({ name, steps, skip, replaces }, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a file can have a name twice
          <li key={index} aria-label={name} className="flex flex-col gap-2 p-3">
            <div className="flex justify-between gap-3">
              <h3 className="wrap-anywhere font-medium">{name}</h3>
              <Outcome outcome={outcomeOf(skip !== null, replaces)} />
            </div>
            {!skip && <StepStrip steps={steps} />}
            <p className="wrap-anywhere text-muted text-xs">
              {skip ? t(`skip.${skip}`) : <Completion steps={steps} />}
            </p>
          </li>
        ))}
      </ul>
      <Warnings open warnings={preview.warnings} />
    </>
  );
}

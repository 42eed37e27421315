import clsx from 'clsx';
import { Fragment, useId } from 'react';
import { useTranslations } from 'use-intl';
import { type Arrow, layOutDiagram, NODE, WIDTH } from './diagram-layout';
import { useEditor, useNameOf } from './editor-context';
import { RoleMarks, StepDot } from './step-marks';

const lines = {
  automatic: { className: 'stroke-muted' },
  approval: { className: 'stroke-warn', strokeDasharray: '5 3' },
  byHand: { className: 'stroke-muted opacity-60', strokeDasharray: '1.5 3' },
};

const kindOf = ({ waitsForPerson }: Arrow) => (waitsForPerson ? 'approval' : 'automatic');

export function Diagram({ className }: { className: string }) {
  const t = useTranslations('editorDiagram');
  const { edit, selectedStepId, select } = useEditor();
  const nameOf = useNameOf();
  const id = useId();
  const { nodes, arrows, byHandPath, height } = layOutDiagram(edit.draft);
  return (
    <section aria-label={t('title')} className={className}>
      <h2 className="flex h-8 items-center px-2 font-medium text-muted text-xs">{t('title')}</h2>
      <div className="relative mx-auto mt-1" style={{ width: WIDTH, height }}>
        <svg aria-hidden="true" width={WIDTH} height={height} fill="none" strokeWidth={1.25}>
          {(['automatic', 'approval'] as const).map((kind) => (
            <marker
              key={kind}
              id={id + kind}
              viewBox="0 0 8 8"
              refX={7.5}
              refY={4}
              markerWidth={6}
              markerHeight={6}
              orient="auto"
            >
              <path d="M0 0.5L8 4L0 7.5z" className={kind === 'approval' ? 'fill-warn' : 'fill-muted'} />
            </marker>
          ))}
          <path d={byHandPath} {...lines.byHand} />
          {arrows.map((arrow) => (
            <path
              key={arrow.from.id + arrow.trigger}
              d={arrow.path}
              markerEnd={`url(#${id}${kindOf(arrow)})`}
              {...lines[kindOf(arrow)]}
            />
          ))}
        </svg>
        {nodes.map(({ step, y }) => (
          <Fragment key={step.id}>
            <button
              type="button"
              aria-current={step.id === selectedStepId}
              onClick={() => select({ stepId: step.id })}
              style={{ top: y, ...NODE }}
              className="absolute left-0 flex items-center gap-2 rounded-lg border border-edge bg-raised px-3 font-medium shadow-card hover:border-muted aria-[current=true]:border-accent aria-[current=true]:ring-3 aria-[current=true]:ring-accent-wash"
            >
              <StepDot color={step.color} />
              <span className="mr-auto truncate">{nameOf(step)}</span>
              <RoleMarks step={step} />
            </button>
            {arrows
              .filter(({ from }) => from === step)
              .map((arrow) => (
                <ArrowLabel key={arrow.trigger} {...arrow} />
              ))}
          </Fragment>
        ))}
      </div>
      <ul className="flex flex-wrap justify-center gap-x-3 py-2 text-muted text-xs">
        {(['automatic', 'approval', 'byHand'] as const).map((kind) => (
          <li key={kind} className="flex items-center gap-1.5">
            <svg aria-hidden="true" width={14} height={4} strokeWidth={1.25}>
              <path d="M0 2H14" {...lines[kind]} />
            </svg>
            {t(kind)}
          </li>
        ))}
      </ul>
    </section>
  );
}

function ArrowLabel({ trigger, to, waitsForPerson, label }: Arrow) {
  const t = useTranslations('editorDiagram');
  const nameOf = useNameOf();
  const cause = t(`triggers.${trigger}`);
  return (
    <p
      style={{ left: label.x, top: label.y }}
      className={clsx(
        'absolute -translate-y-1/2 whitespace-nowrap bg-canvas px-1 text-xs',
        waitsForPerson ? 'text-warn' : 'text-muted',
      )}
    >
      {waitsForPerson ? t('withApproval', { trigger: cause }) : cause}
      <span className="sr-only"> {t('leadsTo', { name: nameOf(to) })}</span>
    </p>
  );
}

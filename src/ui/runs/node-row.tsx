import clsx from 'clsx';
import { ChevronRight, EyeOff, ListChecks, ListX, MessageSquare } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { RunNode } from '@/domain/run';
import { Badge } from '../kit/badge';
import { buttonClass } from '../kit/button';
import { FoldedText } from '../kit/folded-text';
import { nodeLooks, shownStatusOf } from './badges';
import { NodeDetails } from './node-details';
import { NodeProblems } from './node-problems';
import { useAgentName } from './use-agent-name';
import { WorkLink } from './work-link';

export function NodeRow({ node, workTaskId }: { node: RunNode; workTaskId: string | null }) {
  const t = useTranslations('node');
  const agentName = useAgentName();
  const [isOpen, setIsOpen] = useState(false);
  const { definition, sessionId, turns, result } = node;
  const status = shownStatusOf(node);
  const { id, dependsOn } = definition;
  const checks = turns.at(-1)?.checks;
  const notes = [
    agentName(definition.executorId),
    dependsOn.length > 0 && t('after', { parents: dependsOn.join(', ') }),
    turns.length > 0 && t('turns', { count: turns.length }),
    node.carriedOver && t('carriedOver'),
  ];
  return (
    <li aria-label={id}>
      <div className="flex items-center pr-2">
        <button
          type="button"
          aria-expanded={isOpen}
          title={t('details')}
          onClick={() => setIsOpen(!isOpen)}
          className="flex min-w-0 flex-1 gap-1.5 rounded-xl py-2.5 pl-2.5 text-left -outline-offset-2"
        >
          <ChevronRight className={clsx('mt-0.75 text-muted transition-transform', isOpen && 'rotate-90')} />
          <span className="min-w-0">
            <span className="flex flex-wrap items-center gap-1.5">
              <span className="wrap-anywhere mr-0.5 font-medium">{id}</span>
              <Badge {...nodeLooks[status]}>{t(`status.${status}`)}</Badge>
              {checks && (
                <Badge icon={checks.passed ? ListChecks : ListX} tone={checks.passed ? 'good' : 'bad'}>
                  {t(checks.passed ? 'checks.passed' : 'checks.failed')}
                </Badge>
              )}
              {node.unreviewed && (
                <Badge icon={EyeOff} tone="neutral">
                  {t('unreviewed')}
                </Badge>
              )}
            </span>
            <span className="wrap-anywhere mt-0.5 block text-muted text-xs">{notes.filter(Boolean).join(' · ')}</span>
          </span>
        </button>
        {workTaskId && sessionId && (
          <WorkLink
            workTaskId={workTaskId}
            sessionId={sessionId}
            aria-label={t('openChat', { id })}
            className={clsx(buttonClass('ghost'), 'px-2')}
          >
            <MessageSquare /> <span className="max-md:hidden">{t('chat')}</span>
          </WorkLink>
        )}
      </div>
      <NodeProblems node={node} />
      {result && (
        <div className="-mt-1 pr-4 pb-3 pl-8">
          <FoldedText text={result} maxLines={4} />
        </div>
      )}
      {isOpen && <NodeDetails node={node} />}
    </li>
  );
}

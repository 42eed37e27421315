import clsx from 'clsx';
import { useTranslations } from 'use-intl';
import { isNodeOpen, type RunNode } from '@/domain/run';
import { StatusIcon } from '../kit/badge';
import { toneText } from '../kit/tone';
import { useIsPhone } from '../kit/use-media';
import { nodeLooks, shownStatusOf } from './badges';
import { Graph } from './graph';
import { depthsOf } from './graph-layout';
import { NodeRow } from './node-row';
import { useAgentName } from './use-agent-name';
import { WorkLink } from './work-link';

const shape = { direction: 'right', width: 172, height: 72 } as const;

/** A graph for the overview, where there is room, and a list in the order of work for what each node came to. */
export function RunNodes({ nodes, workTaskId }: { nodes: RunNode[]; workTaskId: string | null }) {
  const t = useTranslations('node');
  const isPhone = useIsPhone();
  const definitions = nodes.map(({ definition }) => definition);
  const depthOf = depthsOf(definitions);
  return (
    <>
      {!isPhone && (
        <Graph label={t('graph')} nodes={definitions} shape={shape}>
          {(index) => nodes[index] && <NodeBox node={nodes[index]} workTaskId={workTaskId} />}
        </Graph>
      )}
      <ol aria-label={t('list')} className="divide-y rounded-xl border bg-raised shadow-card">
        {nodes
          .toSorted((a, b) => depthOf(a.definition.id) - depthOf(b.definition.id))
          .map((node) => (
            <NodeRow key={node.definition.id} node={node} workTaskId={workTaskId} />
          ))}
      </ol>
    </>
  );
}

function NodeBox({ node, workTaskId }: { node: RunNode; workTaskId: string | null }) {
  const t = useTranslations('node');
  const agentName = useAgentName();
  const { definition, sessionId, turns, unreviewed } = node;
  const status = shownStatusOf(node);
  const look = nodeLooks[status];
  const checks = turns.at(-1)?.checks;
  const className = clsx(
    'flex flex-col justify-center rounded-lg border px-3',
    sessionId ? 'bg-raised shadow-card' : 'border-dashed bg-surface',
    isNodeOpen(node) ? 'border-accent' : 'border-edge',
  );

  function caption() {
    if (unreviewed) return t('unreviewed');
    if (checks) return t(checks.passed ? 'checks.passed' : 'checks.failed');
    return agentName(definition.executorId);
  }

  const content = (
    <>
      <span title={definition.id} className="truncate font-medium">
        {definition.id}
      </span>
      <span className="flex items-center gap-1 whitespace-nowrap text-muted text-xs">
        <StatusIcon {...look} className="size-3.5" />
        <span className={toneText[look.tone]}>{t(`status.${status}`)}</span>
        {turns.length > 0 && `· ${t('turns', { count: turns.length })}`}
      </span>
      <span className="truncate text-muted text-xs">{caption()}</span>
    </>
  );
  if (!workTaskId || !sessionId) return <div className={className}>{content}</div>;
  return (
    <WorkLink workTaskId={workTaskId} sessionId={sessionId} className={clsx(className, 'hover:border-muted')}>
      {content}
    </WorkLink>
  );
}

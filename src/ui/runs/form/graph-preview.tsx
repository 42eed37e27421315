import { useTranslations } from 'use-intl';
import { Graph } from '../graph';
import { useAgentName } from '../use-agent-name';
import { graphOf, type NodeDraft } from './schedule-draft';

const shape = { direction: 'down', width: 104, height: 48 } as const;

export function GraphPreview({ nodes, className }: { nodes: NodeDraft[]; className: string }) {
  const t = useTranslations('scheduleForm');
  const agentName = useAgentName();
  return (
    <div className={className}>
      <h2 className="mb-1.5 font-medium">{t('preview')}</h2>
      <div className="rounded-xl xl:max-h-[calc(100dvh-15rem)] xl:overflow-y-auto">
        <Graph label={t('preview')} nodes={graphOf(nodes)} shape={shape}>
          {(index) => (
            <div className="flex flex-col justify-center rounded-lg border border-edge bg-raised px-2 text-center shadow-card">
              <span className="truncate font-medium text-[13px]">{nodes[index]?.id}</span>
              <span className="truncate text-[11px] text-muted">{agentName(nodes[index]?.executorId ?? '')}</span>
            </div>
          )}
        </Graph>
      </div>
      <p className="mt-1.5 text-muted text-xs">{t('previewHint')}</p>
    </div>
  );
}

import { Plus } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { limits } from '@/domain/limits';
import { Button } from '../../kit/button';
import { toast } from '../../kit/toast';
import { FormSection } from './form-section';
import { NodeFields } from './node-fields';
import { type NodeDraft, withNodeAdded, withoutNode } from './schedule-draft';
import type { DraftProps } from './use-schedule-draft';

export function NodesSection({ draft: { nodes }, edit }: DraftProps) {
  const t = useTranslations('scheduleForm');
  function remove({ key, prompt }: NodeDraft) {
    edit({ nodes: withoutNode(nodes, key) });
    if (prompt) toast.info(t('nodeRemoved'), { action: { label: t('undo'), onClick: () => edit({ nodes }) } });
  }
  return (
    <FormSection title={t('nodes')} hint={t('nodesHint')}>
      {nodes.map((node) => (
        <NodeFields
          key={node.key}
          node={node}
          nodes={nodes}
          onChange={(change) =>
            edit({ nodes: nodes.map((other) => (other === node ? { ...node, ...change } : other)) })
          }
          onRemove={() => remove(node)}
        />
      ))}
      {nodes.length < limits.nodes && (
        <Button icon={Plus} onClick={() => edit({ nodes: withNodeAdded(nodes) })} className="md:self-start">
          {t('addNode')}
        </Button>
      )}
    </FormSection>
  );
}

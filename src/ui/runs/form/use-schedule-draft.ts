import { useTimeZone, useTranslations } from 'use-intl';
import { useProjectDraft } from '@/store/drafts';
import { useRuntime } from '@/store/runtime-store';
import { toast } from '../../kit/toast';
import { useUsualAgentId } from '../../task/agent-field';
import { emptyDraft, type FilledDraft, newNode, type ScheduleDraft } from './schedule-draft';

export interface DraftProps {
  draft: FilledDraft;
  edit(change: Partial<ScheduleDraft>): void;
}

/** `initial` is what the form shows until something is typed, and must keep its identity. */
export function useScheduleDraft(name = 'new schedule', initial = emptyDraft) {
  const t = useTranslations('scheduleForm');
  const { fields, edit, clear, requestKey } = useProjectDraft(name, initial);
  const usualAgentId = useUsualAgentId();
  const firstRepository = useRuntime(({ project }) => project.repositories[0]?.path ?? '');
  const localZone = useTimeZone() ?? 'UTC';
  const draft: FilledDraft = {
    ...fields,
    workspace: fields.workspace ?? firstRepository,
    timezone: fields.timezone ?? localZone,
    nodes: fields.nodes.map((node) => ({ ...node, executorId: node.executorId || usualAgentId })),
  };
  const isBlank = !fields.name && !fields.prompt && fields.nodes.every(({ prompt }) => !prompt);

  function replace(next: Partial<ScheduleDraft>) {
    edit({ ...initial, workspace: fields.workspace, ...next });
    if (!isBlank) toast.info(t('replaced'), { action: { label: t('undo'), onClick: () => edit(fields) } });
  }

  function fillInExample() {
    const node = (id: 'audit' | 'fix' | 'document' | 'summarise', ...dependsOn: string[]) =>
      newNode(id, { prompt: t(`sample.${id}`), dependsOn });
    const nodes = [
      node('audit'),
      node('fix', 'audit'),
      node('document', 'audit'),
      node('summarise', 'fix', 'document'),
    ];
    replace({ name: t('sample.name'), prompt: t('sample.goal'), type: 'cron', nodes });
  }

  return { draft, edit, clear, requestKey, isBlank, fillInExample, startOver: () => replace({}) };
}

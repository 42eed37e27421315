import type { Active, Announcements, Over } from '@dnd-kit/core';
import { useTranslations } from 'use-intl';
import type { Workflow } from '@/domain/workflow';
import { useRuntime } from '@/store/runtime-store';

/** What a screen reader hears of a card's drag. dnd-kit's own words are English, and name things by id. */
export function useDragAnnouncements({ steps }: Workflow): Announcements {
  const t = useTranslations('board.drag');
  const titleOf = ({ id }: Active) => useRuntime.getState().project.tasks[id]?.title ?? '';
  const nameOf = (over: Over) => steps.find(({ id }) => id === over.id)?.name ?? '';
  const cancelled = (active: Active) => t('cancelled', { title: titleOf(active) });
  return {
    onDragStart: ({ active }) => t('lifted', { title: titleOf(active) }),
    onDragOver: ({ active, over }) => (over ? t('over', { title: titleOf(active), step: nameOf(over) }) : undefined),
    onDragEnd: ({ active, over }) =>
      over ? t('dropped', { title: titleOf(active), step: nameOf(over) }) : cancelled(active),
    onDragCancel: ({ active }) => cancelled(active),
  };
}

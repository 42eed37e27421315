import { useTranslations } from 'use-intl';
import { discardMessage, useOutbox } from '@/store/outbox';
import { Button } from '../kit/button';
import { Copyable } from '../kit/copyable';

/** Unsent messages of a task that has since been deleted. With no chat left, they can only be copied or discarded. */
export default function StrandedMessages({ taskId }: { taskId: string }) {
  const t = useTranslations('outbox');
  const messages = useOutbox((outbox) => outbox.messages).filter((each) => each.taskId === taskId);
  if (messages.length === 0) return null;
  return (
    <div className="mx-auto flex max-h-[50dvh] w-full max-w-3xl flex-col gap-2 overflow-y-auto p-2.5 md:p-4">
      <Copyable label={t('title')} text={messages.map(({ text }) => text).join('\n\n')} />
      <Button onClick={() => messages.map(discardMessage)} className="self-end">
        {t('discard')}
      </Button>
    </div>
  );
}

import { Brain } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { Message } from '@/domain/message';
import { Disclosure } from './disclosure';
import { useStreamedText } from './use-streamed-text';

export function Thought({ message }: { message: Message }) {
  const t = useTranslations('chat');
  const text = useStreamedText(message);
  const summary = (
    <>
      <Brain />
      <span className="shrink-0">{t('thought')}</span>
      <span className="truncate italic">{text.slice(0, 200)}</span>
    </>
  );
  return (
    <Disclosure summary={summary}>
      <p className="wrap-anywhere whitespace-pre-wrap px-3 py-2 text-muted">{text}</p>
    </Disclosure>
  );
}

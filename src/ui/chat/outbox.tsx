import { CircleAlert, CloudOff, Paperclip, RotateCcw, Undo2 } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { errorFromBody } from '@/domain/api-error';
import { type Outgoing, retryMessage, takeBack, useOutbox, useSendingKey } from '@/store/outbox';
import { busyLook, type Look, StatusIcon } from '../kit/badge';
import { IconButton } from '../kit/button';
import { useErrorText } from '../kit/use-error-text';

/** The messages that have not reached the server: those of one chat, or all. */
export function Outbox({ sessionId }: { sessionId?: string }) {
  const t = useTranslations('outbox');
  const messages = useOutbox((outbox) => outbox.messages).filter((each) => !sessionId || each.sessionId === sessionId);
  const sendingKey = useSendingKey();
  const errorText = useErrorText();
  if (messages.length === 0) return null;

  const refusalText = ({ refusal, refusalBody }: Outgoing) =>
    refusalBody ? errorText(errorFromBody(refusalBody)) : refusal;

  function status(): { look: Look; text: string } {
    if (messages.some(({ refusal }) => refusal))
      return { look: { icon: CircleAlert, tone: 'bad' }, text: t('refused') };
    if (messages.some(({ requestKey }) => requestKey === sendingKey)) return { look: busyLook, text: t('sending') };
    return { look: { icon: CloudOff, tone: 'warn' }, text: t('waiting', { count: messages.length }) };
  }
  const { look, text } = status();
  return (
    <section aria-label={t('title')} className="w-full rounded-xl border bg-canvas text-left">
      <p role="status" className="flex min-h-8 items-center gap-1.5 px-3 text-muted text-xs">
        <StatusIcon {...look} className="size-3.5" /> {text}
      </p>
      <ol className="max-h-[22dvh] overflow-y-auto">
        {messages.map((message) => (
          <li key={message.requestKey} className="flex items-center border-t py-0.5 pr-1 pl-3">
            {message.attachments.length > 0 && <Paperclip className="mr-1.5 size-3.5 text-muted" />}
            <div className="min-w-0 flex-1">
              <p className="truncate">{message.text || message.attachments[0]?.name}</p>
              {message.refusal && (
                <p className="wrap-anywhere pb-1 text-bad text-xs">
                  {message.arrivedBefore ? t('arrivedBefore') : refusalText(message)}
                </p>
              )}
            </div>
            {message.refusal && (
              <IconButton icon={RotateCcw} label={t('retry')} onClick={() => retryMessage(message)} />
            )}
            <IconButton
              icon={Undo2}
              label={t('takeBack')}
              disabled={message.requestKey === sendingKey}
              onClick={() => takeBack(message)}
            />
          </li>
        ))}
      </ol>
    </section>
  );
}

import clsx from 'clsx';
import { CircleAlert, Info, RotateCcw } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { isKind, type MessageOf } from '@/domain/message';
import type { NoticeCode } from '@/domain/notice';
import { api } from '@/store/api';
import { StatusIcon } from '../kit/badge';
import { Button } from '../kit/button';
import { type Tone, toneWash } from '../kit/tone';
import { useAction } from '../kit/use-action';
import { useHasRole } from '../shell/me';
import { useChat, useChatAddress } from './chat-context';

const tones: Record<NoticeCode, Tone> = {
  start_failed: 'bad',
  resume_failed: 'bad',
  turn_failed: 'bad',
  agent_exited: 'warn',
  interrupted: 'warn',
  context_rebuilt: 'warn',
  setting_refused: 'warn',
  turn_cut_short: 'warn',
  stop_forced: 'neutral',
  stopped: 'neutral',
  agent_remark: 'neutral',
};

export function NoticeRow({ notice, isLast }: { notice: MessageOf<'notice'>; isLast: boolean }) {
  const t = useTranslations('notice');
  const { code } = notice.body;
  const tone = tones[code];
  return (
    <div className="py-1.5">
      <div className={clsx('flex gap-2 rounded-lg px-3 py-2', toneWash[tone])}>
        <StatusIcon icon={tone === 'neutral' ? Info : CircleAlert} tone={tone} className="mt-0.5 pointer-coarse:mt-1" />
        <div className="min-w-0">
          <p>{t(code)}</p>
          {notice.text && (
            <p className="wrap-anywhere mt-0.5 whitespace-pre-wrap text-[13px] text-muted">{notice.text}</p>
          )}
          {isLast && (code === 'turn_failed' || code === 'interrupted') && <SendAgain noticeId={notice.id} />}
        </div>
      </div>
    </div>
  );
}

/** A turn is never repeated by itself; this is how a person asks for it. */
function SendAgain({ noticeId }: { noticeId: string }) {
  const t = useTranslations('chat');
  const address = useChatAddress();
  const request = useChat(({ messages }) => messages.findLast((message) => isKind(message, 'user')));
  const isIdle = useChat(
    ({ session, queue }) =>
      queue.length === 0 && (session.state === 'waiting_for_input' || session.state === 'completed'),
  );
  // Keyed by the notice, so that two people who tap it send it once.
  const send = useAction(({ text, body }: MessageOf<'user'>) =>
    api.chat.send.mutate({
      ...address,
      text,
      attachmentIds: body.attachments.map(({ id }) => id),
      requestKey: noticeId,
    }),
  );
  if (!useHasRole('member') || !request || !isIdle) return null;
  return (
    <Button icon={RotateCcw} busy={send.busy} onClick={() => send.run(request)} className="mt-2 mb-0.5">
      {t('sendAgain')}
    </Button>
  );
}

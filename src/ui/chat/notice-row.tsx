import clsx from 'clsx';
import { CircleAlert, CircleCheck, Info, RotateCcw } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { MessageOf } from '@/domain/message';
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
  budget_exhausted: 'bad',
  agent_exited: 'warn',
  runner_lost: 'warn',
  interrupted: 'warn',
  context_rebuilt: 'warn',
  setting_refused: 'warn',
  turn_cut_short: 'warn',
  turn_refused: 'neutral',
  told_to_go_on: 'neutral',
  plan_declined: 'neutral',
  limit_reached: 'warn',
  work_after_turn: 'neutral',
  work_interrupted: 'warn',
  setup_failed: 'warn',
  snapshot_failed: 'warn',
  workspace_replaced: 'neutral',
  output_dropped: 'warn',
  stop_forced: 'neutral',
  stopped: 'neutral',
  step_signalled: 'good',
  handed_over: 'neutral',
  took_over: 'neutral',
  limit_handed_over: 'neutral',
  limit_took_over: 'neutral',
  profile_unmatched: 'warn',
  context_reset: 'neutral',
  output_limit: 'bad',
  continued_here: 'neutral',
  in_own_checkout: 'neutral',
  without_repository: 'warn',
  host_refused: 'warn',
  unknown_update: 'neutral',
  agent_remark: 'neutral',
  agent_warning: 'warn',
  question_unshown: 'warn',
  agent_error: 'bad',
  chat_replaced: 'neutral',
  message_edited: 'neutral',
  message_edited_files_kept: 'neutral',
  forked: 'neutral',
  history_rebuilt: 'neutral',
};

const UNFINISHED_TURNS: NoticeCode[] = ['turn_failed', 'turn_cut_short', 'interrupted'];

const icons = { neutral: Info, accent: Info, good: CircleCheck, warn: CircleAlert, bad: CircleAlert };

export function NoticeRow({ notice }: { notice: MessageOf<'notice'> }) {
  const t = useTranslations('notice');
  const { code } = notice.body;
  const tone = tones[code];
  return (
    <div className="py-1.5">
      <div className={clsx('flex gap-2 rounded-lg px-3 py-2', toneWash[tone])}>
        <StatusIcon icon={icons[tone]} tone={tone} className="mt-0.5 pointer-coarse:mt-1" />
        <div className="min-w-0">
          <p>{t(code)}</p>
          {notice.text && (
            <p className="wrap-anywhere mt-0.5 whitespace-pre-wrap text-[13px] text-muted">{notice.text}</p>
          )}
          {UNFINISHED_TURNS.includes(code) && <SendAgain notice={notice} />}
        </div>
      </div>
    </div>
  );
}

function SendAgain({ notice }: { notice: MessageOf<'notice'> }) {
  const t = useTranslations('chat');
  const address = useChatAddress();
  const isIdle = useChat(({ session }) => session.state === 'waiting_for_input' || session.state === 'completed');
  // The store holds only the end of a chat, and a search can show a notice from before that.
  const isLatestTurn = useChat(
    ({ messages }) =>
      messages.some(({ id }) => id === notice.id) &&
      !messages.some(
        ({ position, body }) =>
          position > notice.position &&
          (body.kind === 'user' || (body.kind === 'notice' && body.code === 'chat_replaced')),
      ),
  );
  // Keyed by the notice, so that two people who tap it send it once.
  const send = useAction(() => api.chat.sendAgain.mutate({ ...address, requestKey: notice.id }));
  if (!useHasRole('member') || !isIdle || !isLatestTurn) return null;
  return (
    <Button icon={RotateCcw} busy={send.busy} onClick={() => send.run()} className="mt-2 mb-0.5">
      {t('sendAgain')}
    </Button>
  );
}

import { Hand, ShieldCheck, ShieldOff, ShieldX } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { MessageOf, PermissionOption } from '@/domain/message';
import { api, keyed } from '@/store/api';
import { Button } from '../kit/button';
import { useAction } from '../kit/use-action';
import { WaitingCard } from '../kit/waiting-card';
import { useHasRole } from '../shell/me';
import { useChatAddress } from './chat-context';
import { Disclosure } from './disclosure';
import { hasDetail, ToolDetailView } from './tool-call';

const READING_MS = 500;

/** A teammate's answer, or a reconnect, can swap in the next request just as a person taps to answer this one. */
function ignoreEarlyTaps(buttons: HTMLElement | null) {
  buttons?.animate({ pointerEvents: ['none', 'none'] }, READING_MS);
}

/** An open request. It stands at the end of the chat, whatever the agent has said since. */
export function PermissionRequest({
  request: { id, text, body },
  onAnswered,
}: {
  request: MessageOf<'permission'>;
  onAnswered?(): Promise<unknown>;
}) {
  const t = useTranslations('permission');
  const address = useChatAddress();
  const mayAnswer = useHasRole('member');
  const answer = useAction(({ kind, name }: PermissionOption) =>
    api.chat.answer.mutate(keyed({ ...address, messageId: id, kind, name })).then(() => onAnswered?.()),
  );
  return (
    <WaitingCard icon={Hand} title={t('title')} text={text} className="my-2">
      <ToolDetailView detail={body.detail} />
      {mayAnswer && (
        <div key={id} ref={ignoreEarlyTaps} className="flex flex-wrap gap-2 p-2.5 max-md:*:grow">
          {body.options.map((option) => (
            <Button
              key={option.optionId}
              variant={option.kind === 'allow_once' ? 'primary' : 'secondary'}
              disabled={answer.busy}
              busy={answer.args?.[0] === option}
              onClick={() => answer.run(option)}
              className="wrap-anywhere max-w-full py-1"
            >
              {option.name}
            </Button>
          ))}
        </div>
      )}
    </WaitingCard>
  );
}

/** A settled request, in its place in the transcript. */
export function PermissionRecord({ request: { text, body } }: { request: MessageOf<'permission'> }) {
  const t = useTranslations('permission');
  const { answer, detail } = body;
  // The virtualiser needs every row to have a height.
  if (answer.status === 'open') return <div className="h-px" />;
  let Icon = ShieldOff;
  if (answer.status === 'answered') Icon = answer.option.kind.startsWith('allow') ? ShieldCheck : ShieldX;
  const summary = (
    <>
      <Icon />
      <span className="truncate">
        {answer.status === 'expired'
          ? t('expired', { title: text })
          : t(`answered.${answer.option.kind}`, { name: answer.by, title: text })}
      </span>
    </>
  );
  return <Disclosure summary={summary}>{hasDetail(detail) && <ToolDetailView detail={detail} />}</Disclosure>;
}

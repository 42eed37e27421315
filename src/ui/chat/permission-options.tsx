import type { MessageOf, PermissionOption } from '@/domain/message';
import { api, keyed } from '@/store/api';
import { Button } from '../kit/button';
import { useAction } from '../kit/use-action';
import { useChatAddress } from './chat-context';

const READING_MS = 500;

/** A teammate's answer, or a reconnect, can swap in the next request just as a person taps to answer this one. */
function ignoreEarlyTaps(buttons: HTMLElement | null) {
  buttons?.animate({ pointerEvents: ['none', 'none'] }, READING_MS);
}

export interface PermissionProps {
  request: MessageOf<'permission'>;
  onAnswered?(): Promise<unknown>;
}

/** The answers that the agent offers, as buttons. */
export function PermissionOptions({ request: { id, body }, onAnswered }: PermissionProps) {
  const address = useChatAddress();
  const answer = useAction(({ kind, name }: PermissionOption) =>
    api.chat.answer.mutate(keyed({ ...address, messageId: id, kind, name })).then(() => onAnswered?.()),
  );
  return (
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
  );
}

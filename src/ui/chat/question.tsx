import { MessageCircleQuestion } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { MessageOf } from '@/domain/message';
import { api, keyed } from '@/store/api';
import { useDraft } from '@/store/drafts';
import { Button } from '../kit/button';
import { Input } from '../kit/field';
import { useAction } from '../kit/use-action';
import { WaitingCard } from '../kit/waiting-card';
import { useHasRole } from '../shell/me';
import { useChatAddress } from './chat-context';
import { OpenPlan, PlanRecord } from './plan';

const noAnswer = { text: '' };

interface OpenQuestionProps {
  question: MessageOf<'question'>;
  onAnswered?(): Promise<unknown>;
}

/** An open question. Like a permission request, it stands at the end of the chat. */
export function OpenQuestion({ question, onAnswered }: OpenQuestionProps) {
  if (question.body.plan) return <OpenPlan request={question} onAnswered={onAnswered} />;
  return <QuestionCard question={question} onAnswered={onAnswered} />;
}

function QuestionCard({ question: { id, text, body }, onAnswered }: OpenQuestionProps) {
  const t = useTranslations('question');
  const address = useChatAddress();
  const mayAnswer = useHasRole('member');
  const { fields, edit, clear, requestKey } = useDraft(`question ${id}`, noAnswer);
  const reply = useAction(async (answer: string) => {
    await api.chat.reply.mutate(keyed({ ...address, messageId: id, text: answer }));
    clear(requestKey);
    await onAnswered?.();
  });
  return (
    <WaitingCard icon={MessageCircleQuestion} title={t('title')} text={text} className="my-2">
      {mayAnswer && (
        <form
          className="flex flex-wrap gap-2 p-2.5"
          onSubmit={(event) => {
            event.preventDefault();
            void reply.run(fields.text);
          }}
        >
          {body.choices.map((choice) => (
            <Button
              key={choice}
              disabled={reply.busy}
              busy={reply.args?.[0] === choice}
              onClick={() => reply.run(choice)}
              className="wrap-anywhere max-w-full py-1 max-md:grow"
            >
              {choice}
            </Button>
          ))}
          <div className="flex w-full gap-2">
            <Input
              aria-label={t('own')}
              placeholder={t('own')}
              value={fields.text}
              onChange={(event) => edit({ text: event.target.value })}
            />
            <Button
              type="submit"
              variant="primary"
              disabled={reply.busy || !fields.text.trim()}
              busy={reply.args?.[0] === fields.text}
            >
              {t('send')}
            </Button>
          </div>
        </form>
      )}
    </WaitingCard>
  );
}

/** A settled question, in its place in the transcript. */
export function QuestionRecord({ question }: { question: MessageOf<'question'> }) {
  const t = useTranslations('question');
  const { text, body } = question;
  const { answer } = body;
  // The virtualiser needs every row to have a height. A question in prose only repeats the reply above it.
  if (answer.status === 'open' || (body.isInProse && !body.plan)) return <div className="h-px" />;
  if (body.plan) return <PlanRecord question={question} />;
  return (
    <div className="py-1.5">
      <div className="flex gap-2 rounded-lg border px-3 py-2">
        <MessageCircleQuestion className="mt-0.5 pointer-coarse:mt-1 text-muted" />
        <div className="min-w-0">
          <p className="wrap-anywhere whitespace-pre-wrap">{text}</p>
          <p className="text-muted text-xs">
            {answer.status === 'answered' ? t('answered', { name: answer.by }) : t('expired')}
          </p>
        </div>
      </div>
    </div>
  );
}

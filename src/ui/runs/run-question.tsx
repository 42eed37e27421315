import { MessageCircleQuestion } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { limits } from '@/domain/limits';
import type { RunQuestion } from '@/domain/run';
import { api, newRequestKey } from '@/store/api';
import { useDraft } from '@/store/drafts';
import { Button } from '../kit/button';
import { ErrorNote } from '../kit/feedback';
import { Textarea } from '../kit/field';
import { FoldedText } from '../kit/folded-text';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { WaitingCard } from '../kit/waiting-card';
import { useHasRole } from '../shell/me';
import { useSlotTime } from './use-slot-time';

const noAnswer = { answer: '' };

export function OpenRunQuestion({ runId, question }: { runId: string; question: RunQuestion }) {
  const t = useTranslations('runQuestion');
  const slotTime = useSlotTime();
  const mayAnswer = useHasRole('member');
  const { id: questionId, expiresAt, sessionExpiresAt } = question;
  const { fields, edit, clear, requestKey } = useDraft(`run question ${questionId}`, noAnswer);
  const reply = useAction(
    async () => {
      await api.runs.reply.mutate({ runId, questionId, ...fields, requestKey: requestKey ?? newRequestKey() });
      clear(requestKey);
      toast.success(t('sent'));
    },
    { inline: true },
  );
  const deadline =
    sessionExpiresAt && sessionExpiresAt <= expiresAt
      ? t('sessionDeadline', { time: slotTime(sessionExpiresAt) })
      : t('deadline', { time: slotTime(expiresAt) });
  return (
    <WaitingCard
      icon={MessageCircleQuestion}
      title={question.from ? t('nodeTitle', { id: question.from.nodeId }) : t('title')}
      text={question.question}
      note={deadline}
    >
      {mayAnswer && (
        <form
          className="flex flex-col gap-2 p-2.5"
          onSubmit={(event) => {
            event.preventDefault();
            void reply.run();
          }}
        >
          <Textarea
            rows={2}
            maxLength={limits.noteCharacters}
            aria-label={t('answer')}
            placeholder={t('answer')}
            value={fields.answer}
            onChange={(event) => edit({ answer: event.target.value })}
          />
          <ErrorNote error={reply.error} />
          <Button
            type="submit"
            variant="primary"
            disabled={!fields.answer.trim()}
            busy={reply.busy}
            className="md:self-end"
          >
            {t('send')}
          </Button>
        </form>
      )}
    </WaitingCard>
  );
}

export function SettledQuestion({ question: { question, answer, answeredBy } }: { question: RunQuestion }) {
  const t = useTranslations('runQuestion');
  return (
    <div className="flex gap-2.5 rounded-xl border px-4 py-3">
      <MessageCircleQuestion className="mt-0.5 pointer-coarse:mt-1 text-muted" />
      <div className="min-w-0">
        <FoldedText text={question} maxLines={6} />
        <p className="mt-1.5 text-muted text-xs">
          {answeredBy ? t('answeredBy', { name: answeredBy }) : t('unanswered')}
        </p>
        {answer && <FoldedText text={answer} maxLines={6} />}
      </div>
    </div>
  );
}

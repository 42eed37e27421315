import { useTranslations } from 'use-intl';
import { AppError } from '@/domain/error';
import { arrivedBefore, forgetUnanswered, keyUntilAnswered } from '@/store/unanswered';

const DOUBLE_TAP_MS = 500;

/**
 * Sends a form so that a retry after a lost reply never acts twice, even if the form was edited in between.
 * If the earlier try did arrive, this one fails and says so. Sending again is then the person's choice.
 */
export function useSendOnce(form: string) {
  const t = useTranslations('outbox');
  return async function sendOnce<Result>(send: (requestKey: string) => Promise<Result>) {
    const requestKey = keyUntilAnswered(form);
    try {
      const result = await send(requestKey);
      forgetUnanswered(form);
      return result;
    } catch (error) {
      if (!arrivedBefore(error, requestKey)) throw error;
      // Keep the form busy for a moment, so that the second tap of a double tap does not send it again.
      await new Promise((resolve) => setTimeout(resolve, DOUBLE_TAP_MS));
      forgetUnanswered(form);
      throw new AppError('conflict', t('arrivedBefore'));
    }
  };
}

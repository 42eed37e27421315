import { firstLine } from '@/domain/first-line';
import { noticeText } from '@/domain/notice';
import { storableText } from '@/domain/storable';
import type { TurnEnding } from '@/domain/turn-ending';
import type { Notice } from './transcript';

/** What the chat says of an ending, if anything. A lost turn's notice comes from whoever finds the cause. */
export function noticeOf(ending: TurnEnding): Notice | null {
  switch (ending.kind) {
    case 'finished':
    case 'asked':
    case 'lost':
      return null;
    case 'stopped':
      return { code: 'stopped' };
    case 'refused':
      return { code: ending.what === 'plan' ? 'plan_declined' : 'turn_refused' };
    case 'failed':
      return { code: ending.isCutShort ? 'turn_cut_short' : 'turn_failed', cause: ending.cause };
    case 'out_of_quota':
      return { code: 'limit_reached', cause: ending.cause };
  }
}

export const summaryOf = ({ code, cause = '' }: Notice) =>
  storableText(`${noticeText[code]} ${firstLine(cause)}`.trim());

import { fallbackProblemText, isPast, type LimitWait } from '@/domain/usage-limit';

const localTime = (time: string) =>
  new Date(time).toLocaleString('en-GB', {
    month: 'short',
    day: 'numeric',
    hour: '2-digit',
    minute: '2-digit',
    timeZoneName: 'short',
  });

function describeReset(resetsAt: string | null) {
  if (!resetsAt) return 'Limit reached, with no known reset time.';
  return isPast(resetsAt, new Date()) ? 'The limit has reset.' : `Limit reached, resets at ${localTime(resetsAt)}.`;
}

export const describeLimitWait = ({ resetsAt, continuesAt, fallback }: LimitWait) =>
  [
    describeReset(resetsAt),
    fallback && `The fallback, ${fallback.name}, ${fallbackProblemText[fallback.problem]}.`,
    continuesAt ? `It goes on by itself at ${localTime(continuesAt)}.` : 'It waits for you: see "taskproof limit".',
  ]
    .filter(Boolean)
    .join(' ');

export const describeChat = ({ sessionId, state }: { sessionId: string; state: string }) =>
  `${sessionId} is ${state.replaceAll('_', ' ')}.`;

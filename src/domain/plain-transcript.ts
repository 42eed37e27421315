import { describeForm } from './form-answers';
import { type Attachment, imageTypes, type Message } from './message';
import { noticeText } from './notice';

interface PlainMessage {
  role: 'user' | 'agent' | 'tool' | 'notice';
  text: string;
}

const lines = (...parts: string[]) => parts.filter(Boolean).join('\n');

const nameAttachment = ({ name, mediaType }: Attachment) =>
  mediaType && !imageTypes.includes(mediaType) ? `[file: ${name}]` : `[image: ${name}]`;

/** A message as text alone. Thoughts are left out: they are not part of what the agent said. */
export function toPlain({ text, body }: Message): PlainMessage | null {
  switch (body.kind) {
    case 'user':
      return { role: 'user', text: lines(text, ...body.attachments.map(nameAttachment)) };
    case 'agent':
      return { role: 'agent', text };
    case 'thought':
      return null;
    case 'plan':
      return { role: 'tool', text: lines('Plan', ...body.entries.map((entry) => `- ${entry.text} (${entry.status})`)) };
    case 'tool': {
      const { output, overflow } = body.detail;
      const rest = overflow ? `[Cut short. All ${overflow.characters} characters: /files/${overflow.fileId}]` : '';
      return { role: 'tool', text: lines(`${text} (${body.status})`, output, rest) };
    }
    case 'permission': {
      const { answer } = body;
      const verdict = answer.status === 'answered' ? `${answer.option.name}, by ${answer.by}` : answer.status;
      return { role: 'notice', text: `Permission: ${text} (${verdict})` };
    }
    case 'question':
      return { role: 'agent', text: lines(text, ...body.choices.map((choice) => `- ${choice}`)) };
    case 'form':
      return { role: 'agent', text: describeForm(text, body) };
    case 'notice':
      return { role: 'notice', text: `${noticeText[body.code]} ${text}`.trim() };
  }
}

const TOOL_CHARACTERS = 300;

/**
 * A conversation's first request, which holds the goal, and as much of its end as fits. `messages` is oldest first, and
 * may skip from the first message to the recent ones.
 */
export function abridge(messages: Message[], mostCharacters: number): string {
  const share = Math.floor(mostCharacters / 4);
  const [first = '', ...later] = messages
    .map(toPlain)
    .filter((plain) => plain !== null)
    .filter((plain) => plain.role !== 'notice')
    .map(({ role, text }) => `${role}: ${shorten(text, role === 'tool' ? TOOL_CHARACTERS : share)}`);
  const recent: string[] = [];
  let room = mostCharacters - first.length;
  for (const entry of later.toReversed()) {
    room -= entry.length + 1;
    if (room < 0) break;
    recent.unshift(entry);
  }
  return lines(first, ...recent);
}

/** What an agent that lost its conversation is told. */
export function rebuildContext(messages: Message[], mostCharacters: number): string {
  return lines(
    'This conversation began earlier, and you no longer have it. Its first request and most recent part follow,',
    'for context only: do not redo that work. The files in your working directory are as it left them.',
    '<earlier-conversation>',
    abridge(messages, mostCharacters),
    '</earlier-conversation>',
  );
}

const shorten = (text: string, most: number) =>
  text.length <= most ? text : `${text.slice(0, most).toWellFormed()}… [cut]`;

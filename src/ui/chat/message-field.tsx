import { useTranslations } from 'use-intl';
import type { Message } from '@/domain/message';
import { Field, Textarea } from '../kit/field';

interface MessageFieldProps {
  /** The message that the dialog was opened on. If it was a person's, this one takes its place and its attachments. */
  original: Message;
  text: string;
  placeholder?: string;
  onChange(text: string): void;
}

/** The message with which an edited or forked chat goes on. Ctrl or ⌘ with Enter submits its form. */
export function MessageField({ original: { body }, text, placeholder, onChange }: MessageFieldProps) {
  const t = useTranslations('messageActions');
  const count = body.kind === 'user' ? body.attachments.length : 0;
  return (
    <Field label={t('message')} path="text" hint={count > 0 ? t('attachments', { count }) : undefined}>
      <Textarea
        autoFocus
        required
        rows={5}
        placeholder={placeholder}
        value={text}
        onChange={(event) => onChange(event.target.value)}
        onFocus={({ currentTarget }) => currentTarget.setSelectionRange(text.length, text.length)}
        onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) => {
          if (key === 'Enter' && (ctrlKey || metaKey)) currentTarget.form?.requestSubmit();
        }}
      />
    </Field>
  );
}

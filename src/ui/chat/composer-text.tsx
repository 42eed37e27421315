import { type ComponentProps, type KeyboardEvent, useEffect, useRef } from 'react';
import { useTranslations } from 'use-intl';
import { limits } from '@/domain/limits';
import { editDraft, useDraftPart } from '@/store/drafts';
import { useIsTouch } from '../kit/use-media';
import { noText, type TextPlace } from './composer-draft';
import { type SuggestionSources, useSuggestions } from './suggestions';

/** Safari ends a composition before it reports the Enter that confirmed it, with this key code. */
const IME_KEY_CODE = 229;

interface ComposerTextProps extends ComponentProps<'textarea'> {
  place: TextPlace;
  sources: SuggestionSources;
  /** In a form, Enter is a new line, and Ctrl or Cmd with Enter submits. */
  isInForm: boolean;
  /** Where the suggestions open. By default that is above, and in a form below. */
  suggests?: 'above' | 'below';
  onSend?(): void;
  onType?(text: string): void;
}

/** The one part of a composer that reads its text, and so the only one that a key renders. */
export function ComposerText({ place, sources, isInForm, suggests, onSend, onType, ...props }: ComposerTextProps) {
  const t = useTranslations('composer');
  const isTouch = useIsTouch();
  const input = useRef<HTMLTextAreaElement>(null);
  const text = useDraftPart(place.draft, noText, (fields) => fields[place.field] ?? '');
  const setText = (next: string) => editDraft(place.draft, noText, { [place.field]: next });
  const suggestions = useSuggestions(input, text, sources, setText, suggests ?? (isInForm ? 'below' : 'above'));
  // A draft is taken up at its end.
  useEffect(() => input.current?.setSelectionRange(input.current.value.length, input.current.value.length), []);

  function onKeyDown(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing || event.keyCode === IME_KEY_CODE || suggestions.handleKey(event)) return;
    if (event.key === 'Escape' && !isInForm) return document.querySelector<HTMLElement>('[data-transcript]')?.focus();
    const lacksModifier = (isTouch || isInForm) && !event.metaKey && !event.ctrlKey;
    if (event.key !== 'Enter' || event.shiftKey || lacksModifier) return;
    event.preventDefault();
    if (isInForm) input.current?.form?.requestSubmit();
    else onSend?.();
  }

  return (
    <div className={isInForm ? 'relative' : undefined}>
      <textarea
        {...props}
        {...suggestions.inputProps}
        ref={input}
        value={text}
        onChange={({ target }) => {
          setText(target.value);
          onType?.(target.value);
        }}
        onKeyDown={onKeyDown}
      />
      {suggestions.list}
      {text.length > limits.promptCharacters && (
        <p role="alert" className="px-3 pt-1 text-bad text-xs">
          {t('tooLong', { limit: limits.promptCharacters })}
        </p>
      )}
    </div>
  );
}

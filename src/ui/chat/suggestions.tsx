import { keepPreviousData, useQuery } from '@tanstack/react-query';
import clsx from 'clsx';
import { type KeyboardEvent, type RefObject, useEffect, useId, useState } from 'react';
import { flushSync } from 'react-dom';
import { useTranslations } from 'use-intl';
import { formatMention } from '@/domain/file-mention';
import type { Controls } from '@/domain/session';
import { api } from '@/store/api';
import { useDebounced } from '../kit/use-debounced';

const SHOWN = 6;

export interface FileSource {
  /** Tells this source's results from another's. */
  key: unknown;
  find(query: string): Promise<{ mention: string }[]>;
}

export interface SuggestionSources {
  commands: Controls['commands'] | undefined;
  files: FileSource | null;
  /** In text for people, `@` names one of these. */
  people?: { name: string }[];
}

export const filesOfTask = (taskId: string): FileSource => ({
  key: taskId,
  find: (query) => api.workspace.findFiles.query({ taskId, query }),
});

/** A dialog closes on an Escape that nothing has claimed, and hears of it before the field does. */
function claimEscape() {
  const claim = (event: globalThis.KeyboardEvent) => event.key === 'Escape' && event.preventDefault();
  window.addEventListener('keydown', claim, true);
  return () => window.removeEventListener('keydown', claim, true);
}

/** Completes the agent's slash commands at the start of a message, and `@file` or `@name` anywhere in it. */
export function useSuggestions(
  input: RefObject<HTMLTextAreaElement | null>,
  text: string,
  { commands = [], files: source, people = [] }: SuggestionSources,
  setText: (text: string) => void,
  side: 'above' | 'below',
) {
  const t = useTranslations('composer');
  const listId = useId();
  const [caret, setCaret] = useState(0);
  const [choice, setChoice] = useState({ word: '', index: 0, dismissed: false });

  const word = /^\/[^\s/]*$|(?<=^|\s)@\S{0,200}$/.exec(text.slice(0, caret))?.[0] ?? '';
  const typed = word.slice(1).toLowerCase();
  const query = useDebounced(word.startsWith('@') ? typed : null, 100);
  const files = useQuery({
    queryKey: ['files', source?.key, query],
    queryFn: () => source?.find(query ?? '') ?? [],
    enabled: query !== null && source !== null,
    placeholderData: keepPreviousData,
  });

  const { index, dismissed } = choice.word === word ? choice : { index: 0, dismissed: false };
  const candidates = word.startsWith('/')
    ? commands.map(({ name, description }) => ({ value: `/${name}`, description }))
    : [
        ...new Set(people.map(({ name }) => `@${name}`)),
        ...(files.data ?? []).map(({ mention }) => formatMention(mention)),
      ].map((value) => ({ value, description: '' }));
  const items =
    word && !dismissed ? candidates.filter(({ value }) => value.toLowerCase().includes(typed)).slice(0, SHOWN) : [];

  function accept(value: string) {
    const before = `${text.slice(0, caret - word.length)}${value} `;
    flushSync(() => setText(before + text.slice(caret)));
    input.current?.setSelectionRange(before.length, before.length);
    setCaret(before.length);
  }

  /** True if the key was meant for the list. */
  function handleKey(event: KeyboardEvent) {
    const current = items[index];
    if (!current || (event.key === 'Tab' && event.shiftKey)) return false;
    const step = { ArrowDown: 1, ArrowUp: items.length - 1 }[event.key];
    if (step !== undefined) setChoice({ word, index: (index + step) % items.length, dismissed: false });
    else if (event.key === 'Escape') setChoice({ word, index, dismissed: true });
    else if (event.key === 'Tab' || (event.key === 'Enter' && current.value !== word)) accept(current.value);
    else return false;
    event.preventDefault();
    return true;
  }

  const trackCaret = () => setCaret(input.current?.selectionStart ?? 0);
  const isOpen = items.length > 0;
  useEffect(() => (isOpen ? claimEscape() : undefined), [isOpen]);
  return {
    handleKey,
    inputProps: {
      onSelect: trackCaret,
      onInput: trackCaret,
      onBlur: () => setCaret(0),
      onFocus: trackCaret,
      'aria-controls': isOpen ? listId : undefined,
      'aria-activedescendant': isOpen ? `${listId}-${index}` : undefined,
    },
    list: isOpen && (
      <div
        id={listId}
        role="listbox"
        aria-label={t('suggestions')}
        className={clsx(
          'absolute inset-x-0 z-20 my-1.5 rounded-lg border bg-raised p-1 shadow-float',
          side === 'above' ? 'bottom-full' : 'top-full',
        )}
      >
        {items.map(({ value, description }, position) => (
          <button
            key={value}
            id={`${listId}-${position}`}
            type="button"
            role="option"
            tabIndex={-1}
            aria-selected={position === index}
            // Keeps the focus, and a phone's keyboard, in the composer.
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => accept(value)}
            className="target flex min-h-8 w-full items-center gap-3 rounded-md px-2 text-left hover:bg-wash aria-selected:bg-accent-wash"
          >
            <span className={clsx('max-w-full shrink-0 truncate', people.length === 0 && 'font-mono text-xs')}>
              {value}
            </span>
            <span className="truncate text-muted text-xs">{description}</span>
          </button>
        ))}
      </div>
    ),
  };
}

import clsx from 'clsx';
import { use, useState } from 'react';
import { useTranslations } from 'use-intl';
import { Unfolded } from './unfolded';

const CHARACTERS_PER_LINE = 70;

/** Text as it was typed. Beyond about `maxLines`, only its start shows until the reader asks. */
export function FoldedText({ text, maxLines }: { text: string; maxLines: number }) {
  const t = useTranslations('common');
  const [isOpen, setIsOpen] = useState(use(Unfolded));
  const isLong = text.length > maxLines * CHARACTERS_PER_LINE || text.split('\n').length > maxLines;
  return (
    <>
      <p className={clsx('wrap-anywhere whitespace-pre-wrap', isLong && !isOpen && 'line-clamp-4')}>{text}</p>
      {isLong && (
        <button
          type="button"
          aria-expanded={isOpen}
          onClick={() => setIsOpen(!isOpen)}
          className="target font-medium text-accent text-xs"
        >
          {t(isOpen ? 'showLess' : 'showAll')}
        </button>
      )}
    </>
  );
}

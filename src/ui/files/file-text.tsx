import { useEffect, useRef } from 'react';
import { useTranslations } from 'use-intl';
import { Code, languageOf } from '../kit/code';
import type { OpenedFile } from './opened-file';

/** A file's text, with the line that it was opened at marked and in view. */
export function FileText({ opened, text }: { opened: OpenedFile; text: string }) {
  const t = useTranslations('fileLinks');
  const { address, line } = opened;
  const mark = useRef<HTMLElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each opening scrolls, also one at the same line
  useEffect(() => {
    mark.current?.scrollIntoView({ block: 'center' });
  }, [opened]);

  const lines = line === null ? [] : text.split('\n', line);
  const marked = lines.length === line ? lines.pop() : undefined;
  return (
    <>
      {line !== null && marked === undefined && (
        <p className="bg-wash px-4 py-1.5 text-muted text-xs">{t('noSuchLine', { line })}</p>
      )}
      <pre className="wrap-anywhere flex-1 overflow-y-auto whitespace-pre-wrap px-4 py-3 text-xs/5">
        <span className="relative isolate block">
          {marked !== undefined && (
            // An unseen copy of the lines above wraps as they do, so the mark lands behind its line of the coloured text.
            <code aria-hidden className="invisible absolute inset-x-0 top-0 -z-10">
              {lines.map((earlier) => `${earlier}\n`).join('')}
              <mark ref={mark} className="visible -mx-4 block select-none bg-warn-wash px-4 text-transparent">
                {marked || ' '}
              </mark>
            </code>
          )}
          <Code language={languageOf(address.path)} code={text} />
        </span>
      </pre>
    </>
  );
}

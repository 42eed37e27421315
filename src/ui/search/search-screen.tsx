'use client';

import { Hourglass, Search, SearchX, TextSearch } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import { type FormEvent, useEffect, useRef, useState } from 'react';
import { useTranslations } from 'use-intl';
import { LONGEST_QUERY } from '@/domain/search';
import { Banner } from '../kit/banner';
import { Button } from '../kit/button';
import { EmptyState, ErrorNote, QueryFallback } from '../kit/feedback';
import { Input } from '../kit/field';
import { ScreenHeader } from '../kit/screen-header';
import { useDebounced } from '../kit/use-debounced';
import { useIsTouch } from '../kit/use-media';
import { ResultRow } from './result-row';
import { searchPath } from './search-link';
import { useResults } from './use-results';

/** The query lives in the address, so that Back, a reload and a shared link all find it again. */
function useQueryText() {
  const linked = useSearchParams().get('q') ?? '';
  const [text, setText] = useState(linked);
  // The palette can change the address while this screen is open. The router reports our own changes late, so the
  // address itself is read.
  // biome-ignore lint/correctness/useExhaustiveDependencies: see above
  useEffect(() => setText(new URLSearchParams(location.search).get('q') ?? ''), [linked]);
  function change(next: string) {
    setText(next);
    history.replaceState(null, '', searchPath(next));
  }
  return [text, change] as const;
}

export function SearchScreen() {
  const t = useTranslations();
  const [text, setText] = useQueryText();
  const query = useDebounced(text.trim());
  const field = useRef<HTMLInputElement>(null);
  const isTouch = useIsTouch();
  const [startsEmpty] = useState(text === '');

  function putKeyboardAway(event: FormEvent) {
    event.preventDefault();
    if (isTouch) field.current?.blur();
  }
  return (
    <>
      <ScreenHeader title={t('shell.search')} />
      <search className="mx-auto w-full max-w-3xl shrink-0 px-4 pt-3 pb-2 md:pt-6">
        <form onSubmit={putKeyboardAway} className="relative flex items-center">
          <Search className="pointer-events-none absolute left-3 text-muted" />
          <Input
            ref={field}
            type="search"
            aria-label={t('shell.search')}
            placeholder={t('searchScreen.placeholder')}
            value={text}
            onChange={({ target }) => setText(target.value)}
            maxLength={LONGEST_QUERY}
            autoFocus={startsEmpty}
            autoCapitalize="none"
            autoCorrect="off"
            enterKeyHint="search"
            className="h-10 pl-9"
          />
        </form>
      </search>
      {query ? (
        <Results key={query} query={query} />
      ) : (
        <EmptyState icon={TextSearch} title={t('searchScreen.startTitle')} hint={t('searchScreen.startHint')} />
      )}
    </>
  );
}

function Results({ query }: { query: string }) {
  const t = useTranslations('searchScreen');
  const { search, results, isIndexing, isEmpty } = useResults(query);
  return (
    <div className="flex flex-1 flex-col overflow-y-auto">
      <div className="mx-auto flex w-full max-w-3xl flex-1 flex-col">
        <div role="status" className="flex flex-col has-[>div]:flex-1">
          {isIndexing && (
            <aside className="px-4 py-2">
              <Banner look={{ icon: Hourglass, tone: 'neutral' }} title={t('indexingTitle')} hint={t('indexingHint')}>
                <Button busy={search.isRefetching} onClick={() => search.refetch()}>
                  {t('again')}
                </Button>
              </Banner>
            </aside>
          )}
          {isEmpty && <EmptyState icon={SearchX} title={t('emptyTitle')} hint={t('emptyHint')} />}
        </div>
        {!isEmpty && results.length === 0 && <QueryFallback query={search} />}
        {results.length > 0 && (
          <>
            <ol aria-label={t('results')} className="divide-y">
              {results.map((result) => (
                <ResultRow key={result.messageId} result={result} query={query} />
              ))}
            </ol>
            <div className="flex flex-col gap-2 p-4 empty:hidden">
              <ErrorNote error={search.error} />
              {search.hasNextPage && (
                <Button busy={search.isFetchingNextPage} onClick={() => search.fetchNextPage()}>
                  {t('older')}
                </Button>
              )}
            </div>
          </>
        )}
      </div>
    </div>
  );
}

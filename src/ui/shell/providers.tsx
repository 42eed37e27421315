'use client';

import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { type ReactNode, use, useState } from 'react';
import { IntlProvider } from 'use-intl';
import { StrayTapGuard } from '../kit/stray-tap-guard';
import { Toaster } from '../kit/toaster';
import { showStoredLanguage, useLanguage } from './language';

// Requested as this script starts, so that the catalogue downloads while React starts up.
const firstLanguage = typeof window === 'undefined' ? null : showStoredLanguage();

export function Providers({ children }: { children: ReactNode }) {
  // The API client retries by itself, and a call made offline should fail and say so.
  const [queries] = useState(
    () => new QueryClient({ defaultOptions: { queries: { retry: false, networkMode: 'always' } } }),
  );
  const language = useLanguage();
  if (firstLanguage) use(firstLanguage);
  if (!language) return null;
  return (
    <IntlProvider
      locale={language.tag}
      messages={language.messages}
      timeZone={Intl.DateTimeFormat().resolvedOptions().timeZone}
    >
      <QueryClientProvider client={queries}>{children}</QueryClientProvider>
      <Toaster />
      <StrayTapGuard />
    </IntlProvider>
  );
}

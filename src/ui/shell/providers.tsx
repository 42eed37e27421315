'use client';

import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { type CSSProperties, type ReactNode, useState } from 'react';
import { Toaster } from 'sonner';
import { IntlProvider } from 'use-intl';
import { en } from '../copy/en';

const toastColours = {
  '--normal-bg': 'var(--color-raised)',
  '--normal-text': 'var(--color-ink)',
  '--normal-border': 'var(--color-edge)',
  fontFamily: 'inherit',
} as CSSProperties;

export function Providers({ children }: { children: ReactNode }) {
  // The API client retries by itself, and a call made offline should fail and say so.
  const [queries] = useState(
    () => new QueryClient({ defaultOptions: { queries: { retry: false, networkMode: 'always' } } }),
  );
  return (
    <IntlProvider locale="en" messages={en} timeZone={Intl.DateTimeFormat().resolvedOptions().timeZone}>
      <QueryClientProvider client={queries}>{children}</QueryClientProvider>
      <Toaster
        position="top-center"
        style={toastColours}
        // On a phone they lie over the header, whose buttons must stay within reach.
        toastOptions={{
          classNames: { toast: 'not-has-[button]:pointer-events-none', description: 'text-muted! line-clamp-3' },
        }}
      />
    </IntlProvider>
  );
}

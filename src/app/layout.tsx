import '@fontsource-variable/inter';
import '@/ui/kit/styles.css';
import type { Metadata, Viewport } from 'next';
import type { ReactNode } from 'react';
import { Providers } from '@/ui/shell/providers';
import { applyStoredThemeScript } from '@/ui/shell/theme';

export const metadata: Metadata = { appleWebApp: { title: 'Taskproof' } };
export const viewport: Viewport = {
  viewportFit: 'cover',
  interactiveWidget: 'resizes-content',
  themeColor: [
    { media: '(prefers-color-scheme: light)', color: '#ffffff' },
    { media: '(prefers-color-scheme: dark)', color: '#15161a' },
  ],
};

export default function RootLayout({ children }: { children: ReactNode }) {
  return (
    <html lang="en" suppressHydrationWarning>
      <head>
        {/* Not in the metadata, which the router would write over WindowTitle's with each page. */}
        <title>Taskproof</title>
        <script>{applyStoredThemeScript}</script>
      </head>
      <body>
        <Providers>{children}</Providers>
      </body>
    </html>
  );
}

import type { NextConfig } from 'next';

export default {
  output: 'export',
  // `npm run typecheck` covers the pages and the server together.
  typescript: { ignoreBuildErrors: true },
  turbopack: {
    rules: {
      '**/src/ui/copy/{en,zh,screens/en,screens/zh,receipt/en,receipt/zh}.ts': {
        loaders: ['./scripts/precompile-messages.cjs'],
        as: '*.js',
      },
    },
    resolveAlias: { 'use-intl/format-message': 'use-intl/format-message/format-only' },
  },
  experimental: { optimizePackageImports: ['radix-ui'] },
} satisfies NextConfig;

import type { NextConfig } from 'next';

export default {
  output: 'export',
  // `npm run typecheck` covers the pages and the server together.
  typescript: { ignoreBuildErrors: true },
  turbopack: {
    rules: {
      '**/src/ui/copy/{en,zh,extras/en,extras/zh,screens/en,screens/zh,receipt/en,receipt/zh,notices/en,notices/zh}.ts':
        {
          loaders: ['./scripts/precompile-messages.cjs'],
          as: '*.js',
        },
      '**/node_modules/virtua/lib/index.js': {
        loaders: [{ loader: './scripts/trim-library.cjs', options: { exports: ['Virtualizer'] } }],
      },
      '**/node_modules/lucide-react/dist/esm/icons/*.mjs': { loaders: ['./scripts/trim-icon.cjs'] },
    },
    resolveAlias: { 'use-intl/format-message': 'use-intl/format-message/format-only' },
  },
  experimental: {
    optimizePackageImports: ['radix-ui'],
    // A few large scripts compress better than many small ones, and repeat no module: 10 kB less on a task's page.
    turbopackMinifyBeforeChunking: false,
    turbopackChunking: {
      minChunkSize: 400_000,
      maxMergeChunkSize: 1_200_000,
      maxChunkSize: 0,
      requestCost: 2_000_000,
      firstPageLoadPriority: 1,
    },
  },
} satisfies NextConfig;

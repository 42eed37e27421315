import type { NextConfig } from 'next';

export default {
  output: 'export',
  // `npm run typecheck` covers the pages and the server together.
  typescript: { ignoreBuildErrors: true },
  experimental: { optimizePackageImports: ['radix-ui'] },
} satisfies NextConfig;

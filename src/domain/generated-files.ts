const LOCK_FILES = new Set([
  'bun.lockb',
  'go.sum',
  'go.work.sum',
  'npm-shrinkwrap.json',
  'package-lock.json',
  'package.resolved',
  'packages.lock.json',
  'pnpm-lock.yaml',
]);
const GENERATED_ENDINGS = /(\.lock|\.lockfile|\.lock\.hcl|\.min\.(js|css)|\.(js|css)\.map|\.pb\.go|_pb2(_grpc)?\.py)$/;

/** By its name alone. `linguist-generated` in `.gitattributes` overrules this, either way. */
export function looksGenerated(path: string) {
  const name = path.slice(path.lastIndexOf('/') + 1).toLowerCase();
  return LOCK_FILES.has(name) || GENERATED_ENDINGS.test(name);
}

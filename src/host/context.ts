import type { Environment } from '@/common/environment';
import type { Host } from './host';
import type { Layout } from './layout';
import type { Sandboxes } from './sandbox/sandboxes';
import type { Workers } from './worker/workers';

/** What the parts of the local host are built on. */
export interface HostContext {
  layout: Layout;
  workers: Workers;
  sandboxes: Sandboxes;
  run: Host['run'];
  /** The server's own variables, to pick from. */
  env: Environment;
}

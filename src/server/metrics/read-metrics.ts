import { type Actor, requireRole } from '@/domain/access';
import type { MetricSources } from './render-metrics';

/** The figures of an owner's project and of the server, in Prometheus' text format. */
export async function readMetrics(sources: MetricSources, actor: Actor) {
  requireRole(actor, 'owner');
  // A server that nobody scrapes loads no library for it, and samples nothing.
  const { renderMetrics } = await import('./render-metrics');
  return renderMetrics(sources, actor);
}

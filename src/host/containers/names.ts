import { digest } from '@/common/secret';
import type { Placement } from '@/domain/runner';

const FOR_CHECKS = '_checks_';

/**
 * Whatever runs in a container can take over its runner. So clean checks run neither in the agent's container, nor in one
 * that has run the code of another series.
 */
export const placementForChecks = (placement: Placement, series: string): Placement =>
  placement.kind === 'container'
    ? { ...placement, id: placement.id + FOR_CHECKS + digest(series).slice(0, 12) }
    : placement;

export const isForChecks = (id: string, ofId = '') => id.includes(ofId + FOR_CHECKS);

const nameOf = (id: string) => `taskproof-${id.replaceAll('_', '-')}`;

/** All of one placement's containers begin with this, and no other's do. */
export const containerPrefixOf = (id: string) => (isForChecks(id) ? `${nameOf(id)}-` : `${nameOf(id)}-work-`);

/** Nothing of a clean check need outlast its container. */
export const volumeOf = (id: string) => (isForChecks(id) ? null : nameOf(id));

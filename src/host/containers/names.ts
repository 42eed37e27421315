import type { Placement } from '@/domain/runner';

const FOR_CHECKS = '_checks';

/** A workspace's agent can speak for its container's runner, so clean checks run in another container. */
export const placementForChecks = (placement: Placement): Placement =>
  placement.kind === 'container' ? { ...placement, id: placement.id + FOR_CHECKS } : placement;

export const isForChecks = (id: string) => id.endsWith(FOR_CHECKS);

const nameOf = (id: string) => `taskproof-${id.replaceAll('_', '-')}`;

/** All of one placement's containers begin with this, and no other's do. */
export const containerPrefixOf = (id: string) => (isForChecks(id) ? `${nameOf(id)}-` : `${nameOf(id)}-work-`);

/** Nothing of a clean check need outlast its container. */
export const volumeOf = (id: string) => (isForChecks(id) ? null : nameOf(id));

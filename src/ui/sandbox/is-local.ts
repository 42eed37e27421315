import { classifyAddress, isIpAddress } from '@/domain/ip-address';
import { entryToAllow, parseDestination } from '@/domain/network-address';
import type { HostRequest } from '@/domain/sandbox';

/**
 * Whether allowing a request opens the server's own machine or network. A host is asked for, or refused as unlisted,
 * before its name is resolved, so the status alone does not tell.
 */
export function isLocal({ destination, status }: HostRequest): 'yes' | 'perhaps' | 'no' {
  const host = parseDestination(destination)?.host ?? '';
  if (status === 'not_public' || host === 'localhost') return 'yes';
  if (isIpAddress(host)) return classifyAddress(host, []) === 'public' ? 'no' : 'yes';
  // A name that is allowed with its port may lead to a private address.
  return entryToAllow(destination) === destination ? 'perhaps' : 'no';
}

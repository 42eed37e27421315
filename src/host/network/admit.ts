import { lookup } from 'node:dns/promises';
import { networkInterfaces } from 'node:os';
import type { Environment } from '@/common/environment';
import {
  type Endpoint,
  formatEndpoint,
  judgeConnection,
  parseDestination,
  passesPolicy,
} from '@/domain/network-address';
import type { NetworkRefusal } from '@/domain/sandbox';
import { type Route, withoutBrackets } from './connect';
import { GatewayError, refusalError, upstreamError } from './gateway-error';
import type { NetworkRules } from './rules';
import { portOf, serverProxyFor } from './server-proxy';

export interface NetworkAccess {
  rules: NetworkRules;
  /** The server's own, for its proxy settings. */
  env: Environment;
}

export function endpointOf(url: URL): Endpoint {
  const endpoint = /^https?:$/.test(url.protocol) && parseDestination(`${url.hostname}:${portOf(url)}`);
  if (!endpoint) throw new GatewayError(400, 'That is not an http or https URL with a valid host.');
  return endpoint;
}

const ownAddresses = () =>
  Object.values(networkInterfaces()).flatMap((entries = []) => entries.map(({ address }) => address));

/** The route to a host that a sandbox wants, if the project's rules let it through. Otherwise it throws. */
export async function admit(
  { rules, env }: NetworkAccess,
  endpoint: Endpoint,
  isTls: boolean,
  signal: AbortSignal,
): Promise<Route> {
  const destination = formatEndpoint(endpoint);
  function refuse(reason: NetworkRefusal['reason']): never {
    rules.refused({ destination, reason });
    throw refusalError({ destination, reason });
  }

  let settings = await rules.read();
  signal.throwIfAborted();
  if (settings.network === 'ask' && !passesPolicy(settings, destination)) {
    const answer = await rules.ask(destination, signal);
    signal.throwIfAborted();
    if (answer !== 'allowed') refuse(answer);
    settings = await rules.read();
  }
  if (!passesPolicy(settings, destination)) refuse('not_listed');

  const judge = (addresses: string[]) => {
    const verdict = judgeConnection(settings, { destination, addresses, ownAddresses: ownAddresses() });
    if (verdict !== 'admit') refuse(verdict);
  };
  // What the host alone rules out is refused as such, even if it does not resolve or the server's proxy is unusable.
  judge([]);

  const proxy = serverProxyFor(env, endpoint, isTls);
  const found = await lookup(withoutBrackets(endpoint.host), { all: true }).catch((error) => {
    // Behind a proxy, often only the proxy can resolve outside names.
    if (proxy) return [];
    throw upstreamError(`The name ${endpoint.host} could not be resolved`, error);
  });
  const addresses = found.map(({ address }) => address);
  judge(addresses);
  return { ...endpoint, proxy, addresses };
}

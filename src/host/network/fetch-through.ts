import { admit, endpointOf, type NetworkAccess } from './admit';
import { sendUpstream } from './upstream-request';

/**
 * One GET under a sandbox's rules, which follows no redirect. The connection ends when the body has been read, when
 * reading it is broken off, or when the signal aborts.
 */
export async function fetchThrough(
  options: NetworkAccess,
  url: string,
  signal: AbortSignal,
): Promise<{ status: number; body: AsyncIterable<Uint8Array> }> {
  const target = new URL(url);
  try {
    const route = await admit(options, endpointOf(target), target.protocol === 'https:', signal);
    const headers = { accept: '*/*', 'user-agent': 'taskproof' };
    const { response } = await sendUpstream({ route, url: target, method: 'GET', headers }, signal);
    return { status: response.statusCode ?? 0, body: response };
  } catch (error) {
    // As with fetch, an abort rejects with the signal's reason.
    signal.throwIfAborted();
    throw error;
  }
}

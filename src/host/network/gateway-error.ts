import { messageOf } from '@/domain/error';
import { describeRefusal, type NetworkRefusal } from '@/domain/sandbox';

/** An answer of the gateway's own. The sandbox reads it, so it holds no credential. */
export class GatewayError extends Error {
  constructor(
    readonly status: number,
    message: string,
    /** For the status line, which is all that many clients show of a failed CONNECT. */
    readonly phrase = message,
  ) {
    super(message);
  }
}

export const refusalError = (refusal: NetworkRefusal) =>
  new GatewayError(
    403,
    describeRefusal(refusal),
    `Refused by the sandbox. An owner can run: taskproof sandbox allow ${refusal.destination}`,
  );

/** A 502 that names the cause. Node's code comes first, since a failure of several addresses has no message. */
export function upstreamError(what: string, cause: unknown) {
  if (cause instanceof GatewayError) return cause;
  const code = cause instanceof Error && 'code' in cause ? cause.code : undefined;
  return new GatewayError(502, `${what} (${code ?? messageOf(cause)}).`);
}

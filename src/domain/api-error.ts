import { AppError, type ErrorBody, type ErrorCode } from './error';

interface FailedCall {
  message?: string;
  data?: Partial<ErrorBody> & { appCode?: ErrorCode };
  meta?: { responseJSON?: { error?: Partial<ErrorBody> } };
}

/** Null for a body that is not one of ours, as from a proxy. A server of release 0.1.0 sends only the message. */
export function errorFromBody({ code, message, key, values = [], fields }: Partial<ErrorBody> = {}) {
  return code && message ? new AppError(code, key ? { key, values } : message, { fields }) : null;
}

/** The server's own error inside a failed tRPC call, or null if the call never got its answer. */
export function serverErrorIn(thrown: unknown): AppError | null {
  if (thrown instanceof AppError) return thrown;
  const { message, data, meta } = (thrown ?? {}) as FailedCall;
  if (data?.appCode) return errorFromBody({ ...data, code: data.appCode, message });
  // The request was refused before it reached tRPC, for example for its Host header or its size.
  return errorFromBody(meta?.responseJSON?.error);
}

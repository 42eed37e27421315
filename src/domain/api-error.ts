import { AppError, type ErrorCode } from './error';

interface FailedCall {
  message?: string;
  data?: { appCode?: ErrorCode };
  meta?: { responseJSON?: { error?: { code?: ErrorCode; message?: string } } };
}

/** The server's own error inside a failed tRPC call, or null if the call never got its answer. */
export function serverErrorIn(thrown: unknown): AppError | null {
  if (thrown instanceof AppError) return thrown;
  const { message = '', data, meta } = (thrown ?? {}) as FailedCall;
  if (data?.appCode) return new AppError(data.appCode, message);
  // The request was refused before it reached tRPC, for example for its Host header or its size.
  const refusal = meta?.responseJSON?.error;
  return refusal?.code && refusal.message ? new AppError(refusal.code, refusal.message) : null;
}

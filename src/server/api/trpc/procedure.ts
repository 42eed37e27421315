import { initTRPC, TRPCError, tracked } from '@trpc/server';
import { ZodError, z } from 'zod';
import { AppError, type ErrorCode } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import type { FollowOptions } from '../../live/follow';
import type { Services } from '../../services';
import type { Credentials } from '../../team/authenticator';
import type { Call } from '../call-queue';
import { callerKeyOf } from '../credentials';
import { toAppError } from '../errors';
import type { SocketWriter } from './socket-writer';

export interface Context {
  services: Services;
  credentials: Credentials;
  /** Only over a socket. */
  writer?: SocketWriter;
}

const trpcCodes = {
  validation: 'BAD_REQUEST',
  not_found: 'NOT_FOUND',
  conflict: 'CONFLICT',
  precondition: 'PRECONDITION_FAILED',
  unauthorized: 'UNAUTHORIZED',
  forbidden: 'FORBIDDEN',
  unavailable: 'SERVICE_UNAVAILABLE',
  internal: 'INTERNAL_SERVER_ERROR',
} as const satisfies Record<ErrorCode, TRPCError['code']>;

const t = initTRPC.context<Context>().create({
  isDev: false,
  // Subscriptions go over the socket alone, which is closed when its person loses access.
  sse: { enabled: false },
  errorFormatter({ shape, error }) {
    // Without a cause of ours, tRPC refused the request itself: an unknown path, or a body that does not parse.
    const refusal: ErrorCode = error.code === 'NOT_FOUND' ? 'not_found' : 'validation';
    const own = error.cause instanceof AppError ? error.cause : new AppError(refusal, shape.message);
    return { ...shape, data: { ...shape.data, appCode: own.code, ...own.phrase, fields: own.fields } };
  },
});

function asTrpcError(thrown: unknown, { services }: Context) {
  const error = toAppError(thrown, services.logger);
  return new TRPCError({ code: trpcCodes[error.code], message: error.message, cause: error });
}

export const router = t.router;

/** No answer is made for a client that is not reading, or it would pile up in the server's memory. */
async function awaitTurnAndRoom(call: Call, writer: SocketWriter | undefined) {
  await call.awaitTurn();
  while (writer?.isFull) {
    call.endTurn();
    await writer.drained();
    await call.awaitTurn();
  }
}

/** The only kind of procedure: the caller is identified anew for each call, on an open socket too. */
export const procedure = t.procedure
  .use(async ({ ctx, next }) => {
    const result = await next();
    if (result.ok) return result;
    const { code, cause } = result.error;
    throw code === 'INTERNAL_SERVER_ERROR' || cause instanceof ZodError ? asTrpcError(cause, ctx) : result.error;
  })
  .use(async ({ ctx, type, signal, next }) => {
    const call = ctx.services.calls.open(callerKeyOf(ctx.credentials));
    let isSubscribed = false;
    let endRead = () => {};
    try {
      await awaitTurnAndRoom(call, ctx.writer);
      if (type !== 'mutation' && ctx.writer?.isClosed)
        throw new AppError('unavailable', phrase`The socket has closed.`);
      if (type === 'query') endRead = ctx.services.log.turns.beginRead();
      const result = await next({ ctx: { call, endRead } });
      // `relay` closes a subscription's call. If it is aborted before `relay` has started, the listener below does.
      isSubscribed = result.ok && type === 'subscription' && ctx.writer !== undefined && !signal?.aborted;
      if (isSubscribed) signal?.addEventListener('abort', call.close);
      return result;
    } finally {
      endRead();
      if (!isSubscribed) call.close();
    }
  })
  .use(async ({ ctx, next }) =>
    next({ ctx: { ...ctx.services, actor: await ctx.services.authenticator.identify(ctx.credentials) } }),
  );

/** For a call that only waits for something to happen. Its caller's other calls do not queue behind it. */
export const longPoll = procedure.use(({ ctx, next }) => {
  ctx.call.endTurn();
  ctx.endRead();
  return next();
});

/** tRPC sends back the id of the last frame when it reconnects. That id is the cursor. */
export const resumable = z.object({
  lastEventId: z
    .string()
    .regex(/^\d{1,15}$/)
    .nullish(),
});

/** Sends a stream's frames no faster than the client takes them. */
export async function* relay<Frame extends { type: string; cursor?: number }>(
  request: { ctx: Context & { call: Call }; input: z.infer<typeof resumable>; signal: AbortSignal | undefined },
  open: (options: FollowOptions) => AsyncIterable<Frame> | Promise<AsyncIterable<Frame>>,
) {
  const { ctx, input, signal = new AbortController().signal } = request;
  let cursor = input.lastEventId ? Number(input.lastEventId) : undefined;
  let send: ReturnType<SocketWriter['directSender']> | undefined;
  function sendNow(frame: { type: string; cursor?: number }) {
    if (!send?.(frame.cursor ?? cursor ?? 0, frame)) return false;
    cursor = frame.cursor ?? cursor;
    return true;
  }
  try {
    for await (const frame of await open({ cursor, signal, sendNow })) {
      cursor = frame.cursor ?? cursor;
      // A copy, because the writer finds the subscription by the identity of this object, and others got the same
      // frame.
      const sent = { ...frame };
      yield tracked(String(cursor ?? 0), sent);
      send ??= ctx.writer?.directSender(sent);
      ctx.call.endTurn();
      await ctx.writer?.drained();
    }
  } catch (error) {
    if (!signal.aborted) throw asTrpcError(error, ctx);
  } finally {
    ctx.call.close();
  }
}

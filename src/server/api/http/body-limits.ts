import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { AppError } from '@/domain/error';
import { limits, megabytes } from '@/domain/limits';
import type { Services } from '../../services';
import { credentialsOf } from '../credentials';
import { refuseHugeJson } from '../json-size';

const atMost = (maxSize: number, inWords: string) =>
  bodyLimit({
    maxSize,
    onError() {
      throw new AppError('validation', `The request is larger than the limit of ${inWords}.`);
    },
  });

const mayBeLarge = ({ headers }: Request) =>
  headers.has('transfer-encoding') || Number(headers.get('content-length')) > limits.anonymousBodyBytes;

/** A large body is read only for a caller who is known, and parsed only if that will be quick. */
export const bodyLimits = ({ authenticator }: Services) =>
  new Hono()
    .use('/auth/*', atMost(limits.anonymousBodyBytes, `${limits.anonymousBodyBytes / 1024} kB`))
    .use(async (c, next) => {
      if (mayBeLarge(c.req.raw) && !c.req.path.startsWith('/auth/')) await authenticator.identify(credentialsOf(c.req));
      await next();
    })
    .use(atMost(limits.requestBodyBytes, megabytes(limits.requestBodyBytes)))
    .use(async (c, next) => {
      const { url, method, headers, signal, body } = c.req.raw;
      const isUpload = c.req.path === '/files';
      if (body && mayBeLarge(c.req.raw) && !isUpload) {
        const json = new Uint8Array(await c.req.raw.arrayBuffer());
        refuseHugeJson(json);
        c.req.raw = new Request(url, { method, headers, signal, body: json });
      }
      await next();
    });

import { createECDH, createPublicKey, randomBytes, verify } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { decrypt } from 'http_ece';

/** The public key that signed a request's VAPID token, if the signature holds. */
function signerOf(authorization) {
  const [, signed, signature, key] = authorization.match(/^vapid t=(.+)\.(.+), k=(.+)$/);
  const point = Buffer.from(key, 'base64url');
  const [x, y] = [point.subarray(1, 33), point.subarray(33)].map((part) => part.toString('base64url'));
  const publicKey = createPublicKey({ format: 'jwk', key: { kty: 'EC', crv: 'P-256', x, y } });
  return (
    verify('sha256', signed, { key: publicKey, dsaEncoding: 'ieee-p1363' }, Buffer.from(signature, 'base64url')) && key
  );
}

/** A push service on loopback, with the browsers behind it. */
export class PushReceiver {
  inboxes = [];

  static async start(scratch) {
    const receiver = new PushReceiver();
    const server = createServer(async (request, response) => {
      const inbox = receiver.inboxes[request.url.slice(1)];
      const body = Buffer.concat(await request.toArray());
      const status = inbox.statuses.shift() ?? 201;
      const text = decrypt(body, {
        version: 'aes128gcm',
        privateKey: inbox.keyPair,
        authSecret: inbox.subscription.keys.auth,
      });
      inbox.signer = signerOf(request.headers.authorization);
      if (status === 201) inbox.messages.push(JSON.parse(text));
      response.writeHead(status).end();
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    scratch.cleanups.push(() => server.close().closeAllConnections());
    return Object.assign(receiver, { origin: `http://127.0.0.1:${server.address().port}` });
  }

  /** One browser's subscription. `statuses` are the answers to its next pushes. */
  addInbox() {
    const keyPair = createECDH('prime256v1');
    const keys = { p256dh: keyPair.generateKeys('base64url'), auth: randomBytes(16).toString('base64url') };
    const subscription = { endpoint: `${this.origin}/${this.inboxes.length}`, keys };
    this.inboxes.push({ keyPair, subscription, messages: [], statuses: [] });
    return this.inboxes.at(-1);
  }
}

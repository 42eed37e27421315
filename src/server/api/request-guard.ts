import { isIP } from 'node:net';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';

/** Keeps other sites out: Host against DNS rebinding, Origin against requests that a foreign page makes. */
export class RequestGuard {
  constructor(
    private readonly boundHost: string,
    private readonly publicUrl: URL | undefined,
    private readonly runnerUrl?: URL,
  ) {}

  check(host = '', origin: string | undefined) {
    const own = URL.canParse(`http://${host}`) ? new URL(`http://${host}`) : null;
    if (!own || !this.answersTo(own.hostname)) {
      throw new AppError(
        'forbidden',
        phrase`This server does not answer to the host name "${host}". To use it under that name, start it with --public-url.`,
      );
    }
    if (origin !== undefined && origin !== own.origin && origin !== this.publicUrl?.origin) {
      throw new AppError(
        'forbidden',
        phrase`Requests from ${origin} are refused. If that is this server’s address, start it with --public-url ${origin}.`,
      );
    }
  }

  /** True for a page that came through the public HTTPS address. */
  isSecure(origin: string | undefined) {
    return this.publicUrl?.protocol === 'https:' && origin === this.publicUrl.origin;
  }

  /** HTTPS means that a proxy is in front, which appends the client's own address to `X-Forwarded-For`. */
  clientAddress(peer = '', forwardedFor?: string) {
    return (this.publicUrl?.protocol === 'https:' && forwardedFor?.split(',').at(-1)?.trim()) || peer;
  }

  /** DNS rebinding needs a host name, so any IP address is accepted. */
  private answersTo(hostname: string) {
    const names = ['localhost', this.boundHost.toLowerCase(), this.publicUrl?.hostname, this.runnerUrl?.hostname];
    return names.includes(hostname) || isIP(hostname.replace(/^\[|\]$/g, '')) !== 0;
  }
}

import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Clock } from '@/common/clock';
import type { RequestHandler } from '@/common/request-handler';
import { newSecret } from '@/common/secret';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import type { EventLog } from '../live/event-log';
import type { Authenticator } from '../team/authenticator';
import type { Connect } from './forward';
import { Passes } from './passes';
import { PreviewSite } from './preview-site';
import { refuse, refuseUpgrade } from './refusals';

const LABEL = /^preview-[0-9a-f]{20}$/;
const newLabel = () => `preview-${randomBytes(10).toString('hex')}`;

export interface PreviewOrigin {
  site: PreviewSite;
  /** Its address, for a browser that reaches Taskproof at `page`. */
  urlFor(page: URL): string;
  close(): void;
}

interface PreviewOriginsDeps {
  log: EventLog;
  clock: Clock;
  authenticator: Authenticator;
  /** The address that the server listens on. */
  boundHost: string;
  /** Its host name begins with `*.`. Without it, each preview gets a port. */
  previewUrl: URL | undefined;
}

const ENDED_PREVIEW: RequestHandler = {
  respond: (request, response) => refuse(request, response, 'not_running'),
  upgrade: (_, socket) => refuseUpgrade(socket, 'not_running'),
};

/** Gives each preview an origin of its own, since its pages are an agent's code. */
export class PreviewOrigins {
  private readonly sites = new Map<string, PreviewSite>();
  private readonly passKey = newSecret();

  constructor(private readonly deps: PreviewOriginsDeps) {
    deps.log.after('access_changed', ({ userId }) => {
      for (const site of this.sites.values()) site.passes.checkAgain(userId);
    });
  }

  /** What our own pages may frame. A policy cannot name every kind of address, so for ports it names the scheme. */
  get frameSource() {
    return this.deps.previewUrl?.origin ?? 'http:';
  }

  requireReachableFrom(page: URL) {
    if (page.protocol === 'http:' || this.deps.previewUrl?.protocol === 'https:') return;
    throw new AppError(
      'precondition',
      phrase`Over HTTPS, previews need host names of their own. Start the server with --preview-url, such as https://*.preview.example.com.`,
    );
  }

  async open(connect: Connect): Promise<PreviewOrigin> {
    const { clock, authenticator, previewUrl } = this.deps;
    const label = newLabel();
    const named = previewUrl && new URL(previewUrl.origin.replace('*', label));
    const site = new PreviewSite(new Passes({ clock, authenticator, key: this.passKey }), connect, named);
    const { urlFor, close } = named ? { urlFor: () => named.origin, close() {} } : await this.listen(site);
    this.sites.set(label, site);
    return {
      site,
      urlFor,
      close: () => {
        this.sites.delete(label);
        site.passes.close();
        close();
      },
    };
  }

  /** Who answers a request to the server's own port, if its host name is a preview's. */
  handlerFor({ headers: { host = '' } }: IncomingMessage): RequestHandler | null {
    const { previewUrl } = this.deps;
    if (!previewUrl) return null;
    const [label = '', ...rest] = host.toLowerCase().replace(/:\d+$/, '').split('.');
    if (!LABEL.test(label) || ['*', ...rest].join('.') !== previewUrl.hostname) return null;
    return this.sites.get(label) ?? ENDED_PREVIEW;
  }

  private async listen(site: PreviewSite) {
    const server = createServer((request, response) => site.respond(request, response));
    server.on('upgrade', (request, socket, head) => site.upgrade(request, socket, head));
    await once(server.listen(0, this.deps.boundHost), 'listening');
    const { port } = server.address() as AddressInfo;
    return {
      urlFor: ({ hostname }: URL) => `http://${hostname}:${port}`,
      close: () => server.close().closeAllConnections(),
    };
  }
}

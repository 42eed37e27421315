import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import { cookieValues } from '@/common/cookies';
import type { Credentials } from '../team/authenticator';
import { type Connect, forwardRequest, forwardUpgrade } from './forward';
import { CROSS_SITE_COOKIE } from './headers';
import { LOCATION_SCRIPT_PATH, locationScript } from './location-script';
import type { Passes } from './passes';
import { refuse, refuseUpgrade } from './refusals';

const PASS_COOKIE = 'taskproof_preview';
const ENTRY_PATH = '/.taskproof/enter/';

/** What answers at one preview's origin: it takes tickets, and passes members' requests on to the app. */
export class PreviewSite {
  constructor(
    readonly passes: Passes,
    private readonly connect: Connect,
    /** Its host name under `--preview-url`. A port of its own answers to whatever name the server is reached by. */
    private readonly named: URL | undefined,
  ) {}

  /** Returns the path that redeems it. */
  issueTicket(holder: Credentials, pageOrigin: string, path: string) {
    return ENTRY_PATH + this.passes.issueTicket(holder, pageOrigin, path);
  }

  async respond(request: IncomingMessage, response: ServerResponse) {
    const origin = this.originOf(request);
    if (!origin) return refuse(request, response, 'foreign');
    if (request.url?.startsWith(ENTRY_PATH)) return this.enter(request, response, origin);
    const framing = await this.admit(request, response);
    if (!framing) return refuse(request, response, 'no_pass');
    if (request.url === LOCATION_SCRIPT_PATH) {
      const headers = { 'content-type': 'text/javascript', 'cache-control': 'no-store' };
      return void response.writeHead(200, headers).end(locationScript(framing.pageOrigins));
    }
    await forwardRequest(request, response, { ...framing, connect: this.connect, origin }).catch(() =>
      response.headersSent ? response.destroy() : refuse(request, response, 'not_running'),
    );
  }

  async upgrade(request: IncomingMessage, socket: Duplex, head: Buffer) {
    socket.on('error', () => {});
    const origin = this.originOf(request);
    if (!origin) return refuseUpgrade(socket, 'foreign');
    const framing = await this.admit(request, socket);
    if (!framing) return refuseUpgrade(socket, 'no_pass');
    socket.unshift(head);
    await forwardUpgrade(request, socket, { ...framing, connect: this.connect, origin }).catch(() =>
      refuseUpgrade(socket, 'not_running'),
    );
  }

  private admit({ headers }: IncomingMessage, connection: ServerResponse | Duplex) {
    return this.passes.admit(cookieValues(headers.cookie, PASS_COOKIE), connection);
  }

  /** Null for a request from another origin's page, such as another preview's, and for one that names a target host. */
  private originOf({ headers, url }: IncomingMessage) {
    const asked = `http://${headers.host}`;
    const own = this.named?.origin ?? (URL.canParse(asked) ? new URL(asked).origin : null);
    return url?.startsWith('/') && (headers.origin ?? own) === own ? own : null;
  }

  private async enter(request: IncomingMessage, response: ServerResponse, origin: string) {
    // Taskproof's page makes this request, so the browser says here whether the two are of one site.
    const isCrossSite = request.headers['sec-fetch-site'] === 'cross-site';
    const entry = await this.passes.redeem(request.url?.slice(ENTRY_PATH.length) ?? '', { isCrossSite });
    if (!entry) return refuse(request, response, 'no_pass');
    response.writeHead(303, {
      // Joined as text, so that a path such as //example.com stays a path.
      location: new URL(origin + entry.path).href,
      'set-cookie': `${PASS_COOKIE}=${entry.secret}; Path=/; HttpOnly; ${this.cookieReach()}`,
      'cache-control': 'no-store',
    });
    response.end();
  }

  private cookieReach() {
    const isSecure = this.named?.protocol === 'https:' || this.named?.hostname.endsWith('.localhost');
    return isSecure ? CROSS_SITE_COOKIE : 'SameSite=Lax';
  }
}

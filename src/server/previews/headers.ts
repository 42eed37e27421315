// What crosses between a browser and a preview's app. Cookies and some other state belong to a host name, whatever the
// port, so the app shares them with Taskproof.

import type { IncomingHttpHeaders } from 'node:http';
import { cookiePairs } from '@/common/cookies';
import { endToEndHeaders, withoutHeaders } from '@/common/http-headers';

/** Also as the value of a cookie without a name, which a browser sends as if it were a name. */
const OUR_COOKIE = /^[\s=]*taskproof_/i;

/** With a proxy's own, a framework would compare the Origin that we send with the public host name. */
const NOT_FOR_THE_APP = /^(cookie|forwarded|x-forwarded-.*|x-real-ip)$/;
/** All but the last would hold for Taskproof's pages too. The last would keep the app out of the panel. */
const NOT_FOR_THE_BROWSER = /^(clear-site-data|strict-transport-security|alt-svc|x-frame-options)$/;

export interface Origins {
  /** The preview's, as the browser knows it. */
  origin: string;
  /** The one that the app believes it has. */
  appOrigin: string;
  /** Taskproof's own, which alone may frame it. */
  pageOrigins: string[];
}

/** Dev servers refuse any Host and Origin but localhost. The browser's own were checked before. */
export function headersForApp(sent: IncomingHttpHeaders, { origin, appOrigin }: Origins): IncomingHttpHeaders {
  const headers = withoutHeaders(endToEndHeaders({ headers: sent }), (name) => NOT_FOR_THE_APP.test(name));
  const cookies = cookiePairs(sent.cookie).filter((pair) => !OUR_COOKIE.test(pair));
  if (cookies.length > 0) headers.cookie = cookies.join('; ');
  headers.host = new URL(appOrigin).host;
  if (sent.origin) headers.origin = appOrigin;
  if (sent.referer?.startsWith(`${origin}/`)) headers.referer = appOrigin + sent.referer.slice(origin.length);
  else delete headers.referer;
  return headers;
}

export function headersForBrowser(answered: IncomingHttpHeaders, origins: Origins): IncomingHttpHeaders {
  const headers = withoutHeaders(endToEndHeaders({ headers: answered }), (name) => NOT_FOR_THE_BROWSER.test(name));
  headers['set-cookie'] = (answered['set-cookie'] ?? []).filter((line) => !OUR_COOKIE.test(line)).map(withoutDomain);
  if (answered.location) headers.location = relocate(answered.location, origins);
  headers['content-security-policy'] = policiesOf(answered, origins);
  // Another preview's page is of the same site, so its scripts and images would be sent the cookie.
  headers['cross-origin-resource-policy'] = 'same-origin';
  return headers;
}

const withoutDomain = (line: string) => line.replace(/;\s*domain\s*=[^;]*/gi, '');

/** A redirect to the app's own port stays within the preview. */
function relocate(location: string, { origin, appOrigin }: Origins) {
  const own = new RegExp(`^https?://(localhost|127\\.0\\.0\\.1|\\[::1\\]):${new URL(appOrigin).port}(?=$|[/?#])`, 'i');
  return location.replace(own, origin);
}

/** The app's own policies, with our rule for frames in place of theirs. */
function policiesOf(answered: IncomingHttpHeaders, { pageOrigins }: Origins) {
  const own = String(answered['content-security-policy'] ?? '').replace(/frame-ancestors[^;,]*;?/gi, '');
  // A policy cannot name an IPv6 address.
  const ancestors = pageOrigins.map((origin) => origin.replace(/\[.*\]/, '*'));
  return [own.trim(), `frame-ancestors 'self' ${ancestors.join(' ')}`].filter(Boolean).join(', ');
}

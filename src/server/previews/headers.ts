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
/** A CDN obeys these in place of Cache-Control. */
const FOR_SHARED_CACHES = /^(.*cdn-cache-control|surrogate-control|x-accel-expires)$/;

/** A frame of another site keeps only such a cookie, which browsers take over HTTPS and from localhost. */
export const CROSS_SITE_COOKIE = 'SameSite=None; Secure; Partitioned';

/** Where a browser shows the preview. */
export interface Framing {
  /** Taskproof's own, which alone may frame it. */
  pageOrigins: string[];
  /** Those pages are of another site than the preview. */
  isCrossSite: boolean;
}

export interface Origins extends Framing {
  /** The preview's, as the browser knows it. */
  origin: string;
  /** The one that the app believes it has. */
  appOrigin: string;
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
  const isDropped = (name: string) => NOT_FOR_THE_BROWSER.test(name) || FOR_SHARED_CACHES.test(name);
  const headers = withoutHeaders(endToEndHeaders({ headers: answered }), isDropped);
  headers['set-cookie'] = cookiesOf(answered, origins);
  headers['cache-control'] = forBrowserCacheOnly(answered['cache-control']);
  // With no-referrer, which Helmet sets, a browser posts the app's own forms with "Origin: null".
  if (/no-referrer\s*$/i.test(String(answered['referrer-policy']))) headers['referrer-policy'] = 'same-origin';
  if (answered.location) headers.location = relocate(answered.location, origins);
  headers['content-security-policy'] = policiesOf(answered, origins);
  // Another preview's page is of the same site, so its scripts and images would be sent the cookie.
  headers['cross-origin-resource-policy'] = 'same-origin';
  return headers;
}

function cookiesOf(answered: IncomingHttpHeaders, { isCrossSite }: Framing) {
  const own = (answered['set-cookie'] ?? []).filter((line) => !OUR_COOKIE.test(line)).map(withoutDomain);
  return isCrossSite ? own.map(asCrossSite) : own;
}

const withoutDomain = (line: string) => line.replace(/;\s*domain\s*=[^;]*/gi, '');

/** Otherwise nobody could sign in to the app inside the panel. */
const asCrossSite = (line: string) =>
  `${line.replace(/;\s*(samesite\s*=[^;]*|secure|partitioned)\s*(?=;|$)/gi, '')}; ${CROSS_SITE_COOKIE}`;

/** A cache in front of the server would give a member's answer to anyone who has the address. */
function forBrowserCacheOnly(cacheControl = '') {
  const directives = cacheControl.split(',').map((directive) => directive.trim());
  const kept = directives.filter((directive) => directive && !/^(public|private|s-maxage)\b/i.test(directive));
  return ['private', ...kept].join(', ');
}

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

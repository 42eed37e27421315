import { defaultForgeUrls, type Forge, type ForgeLink } from './forge';
import { isLoopback } from './loopback';

/** Other names under which the public forges answer. */
const HOST_ALIASES: Partial<Record<string, string>> = {
  'www.github.com': 'github.com',
  'api.github.com': 'github.com',
  'ssh.github.com': 'github.com',
  'www.gitlab.com': 'gitlab.com',
  'altssh.gitlab.com': 'gitlab.com',
};

const HAS_SCHEME = /^[a-z][a-z\d+.-]*:\/\//i;
const WEB_PROTOCOLS = ['http:', 'https:'];
const OTHER_GIT_PROTOCOLS = ['ssh:', 'git+ssh:', 'ssh+git:', 'git:'];

function parseUrl(text: string) {
  try {
    const url = new URL(text);
    const hostname = url.hostname.toLowerCase();
    url.hostname = HOST_ALIASES[hostname] ?? hostname;
    return url;
  } catch {
    return null;
  }
}

/** A forge's web address in its one stored spelling. Null if it is none, or if it holds a name or a password. */
export function normalizeForgeUrl(typed: string): string | null {
  const text = typed.trim();
  const url = parseUrl(HAS_SCHEME.test(text) ? text : `https://${text}`);
  if (!url || !WEB_PROTOCOLS.includes(url.protocol) || url.username || url.password) return null;
  const publicForge = `https://${url.host}`;
  if (Object.values(defaultForgeUrls).includes(publicForge)) return publicForge;
  return url.origin + url.pathname.replace(/\/+$/, '').replace(/\/api\/v\d$/i, '');
}

/** True if a token that is sent to this address crosses a network unencrypted. */
export function isUnencrypted(forgeUrl: string) {
  const url = parseUrl(forgeUrl);
  return url?.protocol === 'http:' && !isLoopback(url.hostname);
}

function parseRemote(remote: string) {
  if (HAS_SCHEME.test(remote)) return parseUrl(remote);
  // Git reads `host:path` as SSH, unless a slash comes before the colon.
  const [, host, path] = /^(?:[^/]*@)?(\[[^\]/]+\]|[^/:]+):(.+)$/.exec(remote) ?? [];
  return host ? parseUrl(`ssh://${host}/${path}`) : null;
}

const partsOf = (url: URL) => url.pathname.toLowerCase().split('/').filter(Boolean);

type KnownForge = Pick<Forge, 'id' | 'kind' | 'url'>;

function linkTo(forge: KnownForge, parts: string[]): ForgeLink | null {
  const names = parts.map((part, index) => (index === parts.length - 1 ? part.replace(/\.git$/, '') : part));
  const hasRightDepth = forge.kind === 'gitlab' ? names.length >= 2 : names.length === 2;
  const areNames = names.every((name) => /^[\w.-]+$/.test(name) && !/^(\.+|-)$/.test(name));
  return hasRightDepth && areNames ? { forgeId: forge.id, path: names.join('/') } : null;
}

/** The forge and repository that a git remote leads to. Forges ignore letter case, so the path is in lower case. */
export function locateRemote(forges: KnownForge[], remoteUrl: string): ForgeLink | null {
  const remote = parseRemote(remoteUrl.trim());
  if (!remote) return null;
  const isWeb = WEB_PROTOCOLS.includes(remote.protocol);
  if (!isWeb && !OTHER_GIT_PROTOCOLS.includes(remote.protocol)) return null;

  const parts = partsOf(remote);
  if (!isWeb) {
    // An SSH address has a port of its own and no prefix, so it cannot tell two forges on one host apart.
    const [only, another] = forges.filter(({ url }) => new URL(url).hostname === remote.hostname);
    return only && !another ? linkTo(only, parts) : null;
  }
  const [innermost] = forges
    .filter(({ url }) => new URL(url).host === remote.host)
    .map((forge) => ({ forge, prefix: partsOf(new URL(forge.url)) }))
    .filter(({ prefix }) => prefix.every((part, index) => part === parts[index]))
    .sort((a, b) => b.prefix.length - a.prefix.length);
  return innermost ? linkTo(innermost.forge, parts.slice(innermost.prefix.length)) : null;
}

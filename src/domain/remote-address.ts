import { AppError } from './error';
import { type Phrase, phrase } from './phrase';

const PROTOCOLS = ['https:', 'http:', 'ssh:', 'git:'];
const HOST = /^(\w[\w.-]*|\[[\da-f:.]+\])$/i;
/** SSH's short form, `git@host:acme/shop.git`. A second colon would name one of git's remote helpers. */
const SHORT_SSH = /^(?:(\w[\w.-]*)@)?([\w.-]{2,}):(?!:|\/\/)(.+)$/;
/** What a forge's web pages add to a repository's address. */
const PAGE = /^(\/[^/]+\/.+?)\/(?:-\/.*|(?:tree|src\/branch)\/.+|(?:issues|pulls?)\/\d+(?:\/\w+)?)$/;

export interface RemoteAddress {
  /** As git is given it. */
  url: string;
  /** The same for every spelling of one repository's address. */
  key: string;
  /** Fit to be a folder's name. */
  name: string;
}

/** Whether what a person typed is meant as an address, and not as a folder. */
export const looksLikeAddress = (typed: string) => /^[^/\\\s]+:/.test(typed.trim());

function addressOf(url: string, host: string, path: string): RemoteAddress {
  const plainPath = path.replace(/^\/+|\/+$/g, '').replace(/\/?\.git$/i, '');
  const lastPart = plainPath.split('/').at(-1) || host;
  const name = lastPart.replace(/[^\w.-]+/g, '-').replace(/^[.-]+/, '');
  return { url, key: `${host}/${plainPath}`.toLowerCase(), name: name.slice(0, 100) || 'repository' };
}

/** Its message never repeats the address, which may hold a password. */
const refuse = (why: Phrase) => new AppError('validation', why);

const notAnAddress = () =>
  refuse(
    phrase`That is not the address of a repository. Give one like https://host/team/shop or git@host:team/shop.git.`,
  );

const holdsSecret = () =>
  refuse(phrase`That address holds a password or a token. Leave it out, and add the forge with its token in Settings.`);

/** Reads an address that is to be cloned. It refuses any with which git would read a folder or run a program. */
export function parseRemoteAddress(typed: string): RemoteAddress {
  const text = typed.trim().replace(/^git clone\s+/, '');
  if (/[\s\p{Cc}\\]/u.test(text) || text.startsWith('-')) throw notAnAddress();
  if (/^file:/i.test(text)) throw refuse(phrase`That is a folder of the server. Add it by its path.`);

  const [, , shortHost, shortPath] = SHORT_SSH.exec(text) ?? [];
  if (shortHost && shortPath) {
    if (shortPath.includes('@')) throw holdsSecret();
    const isMistypedUrl = PROTOCOLS.includes(`${shortHost.toLowerCase()}:`);
    if (isMistypedUrl || !HOST.test(shortHost) || shortPath.startsWith('-')) throw notAnAddress();
    return addressOf(text, shortHost, shortPath);
  }

  const url = URL.canParse(text) ? new URL(text) : null;
  if (!url || !PROTOCOLS.includes(url.protocol) || !HOST.test(url.hostname)) throw notAnAddress();
  if (url.password) throw holdsSecret();
  const isWeb = url.protocol.startsWith('http');
  if (!isWeb && !/^(\w[\w.-]*)?$/.test(url.username)) throw notAnAddress();
  // Over HTTP, the name is often a token, and the credential brings its own.
  const user = url.username && !isWeb ? `${url.username}@` : '';
  const path = isWeb ? url.pathname.replace(/\/+$/, '').replace(PAGE, '$1') : url.pathname;
  // A forge's SSH port says nothing of which forge it is, but two web ports on one machine are two forges.
  return addressOf(`${url.protocol}//${user}${url.host}${path}`, isWeb ? url.host : url.hostname, path);
}

/** Null for a folder, and for anything else that could not be cloned. */
export function keyOfRemote(url: string) {
  try {
    return parseRemoteAddress(url).key;
  } catch {
    return null;
  }
}

import type { Forge, ForgeKind, ForgeLink } from './forge';

export type IssueKind = 'issue' | 'pull';

/** An issue or a pull request on one of the project's forges. */
export interface IssueAddress extends ForgeLink {
  kind: IssueKind;
  number: number;
}

// The repository's path has two parts or more. GitLab ends it with `/-`.
const GITLAB_PAGE = /^((?:\/[\w.-]+){2,}?)\/-\/(issues|work_items|merge_requests)\/(\d{1,9})(?:[/.]|$)/i;
const PAGE = /^((?:\/[\w.-]+){2,}?)\/(issues|pulls?|merge_requests)\/(\d{1,9})(?:[/.]|$)/i;

/** As it is pasted: with spaces or angle brackets around it, or without its scheme. */
function webAddress(pasted: string) {
  const text = pasted.trim().replace(/^<(.*)>$/, '$1');
  if (/\s/.test(text)) return null;
  try {
    const url = new URL(text.includes('://') ? text : `https://${text}`);
    return url.protocol === 'https:' || url.protocol === 'http:' ? url : null;
  } catch {
    return null;
  }
}

function pageAt(pathname: string) {
  const [, path, page = '', digits] = GITLAB_PAGE.exec(pathname) ?? PAGE.exec(pathname) ?? [];
  const number = Number(digits);
  if (!path || number < 1) return null;
  const kind: IssueKind = /^(issues|work_items)$/i.test(page) ? 'issue' : 'pull';
  return { path: path.slice(1), kind, number };
}

/** The host, if the text is nothing but the address of an issue or a pull request, on any forge at all. */
export function hostOfIssueLink(pasted: string) {
  const url = webAddress(pasted);
  return url && /[.:]/.test(url.host) && pageAt(url.pathname) ? url.host : null;
}

/** The address itself is never fetched: it only says what to ask one of these forges for. */
export function findIssueAddress(pasted: string, forges: Pick<Forge, 'id' | 'url'>[]): IssueAddress | null {
  const url = webAddress(pasted);
  if (!url) return null;
  // One forge may be served from a folder of another's host.
  for (const forge of forges.toSorted((one, other) => other.url.length - one.url.length)) {
    const { host, pathname } = new URL(forge.url);
    const folder = pathname.replace(/\/$/, '').toLowerCase();
    const isThere = [host, `www.${host}`].includes(url.host) && url.pathname.toLowerCase().startsWith(`${folder}/`);
    const page = isThere && pageAt(url.pathname.slice(folder.length));
    if (page) return { forgeId: forge.id, ...page };
  }
  return null;
}

export const diffUrlOf = (kind: ForgeKind, pullUrl: string) => `${pullUrl}/${kind === 'gitlab' ? 'diffs' : 'files'}`;

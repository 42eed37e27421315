import { PROJECT_PARAMETER, SIGN_IN_TAG_PARAMETER } from '@/domain/local-api';
import { signInTag } from './sign-in-tag';

const STORAGE_KEY = 'taskproof.project';

/** Set once for each page load, so that tabs on different projects never affect each other. */
let current: string | undefined;

export const openProjectId = () => current;

/** This tab's, so that a reload keeps it. A new tab starts in the project that was used last. */
export const lastProjectId = () =>
  sessionStorage.getItem(STORAGE_KEY) ?? localStorage.getItem(STORAGE_KEY) ?? undefined;

function remember(id: string) {
  sessionStorage.setItem(STORAGE_KEY, id);
  localStorage.setItem(STORAGE_KEY, id);
}

export function openProject(id: string) {
  current = id;
  remember(id);
}

export function switchProject(id: string) {
  remember(id);
  location.assign('/');
}

// A link that is opened in a new tab must land in the project of the tab that it came from.
globalThis.addEventListener?.('focus', () => {
  if (current) localStorage.setItem(STORAGE_KEY, current);
});
// Back after a switch can bring the earlier page out of the browser's cache, still in its own project.
globalThis.addEventListener?.('pageshow', () => {
  if (current) remember(current);
});

const withParameter = (url: string, name: string, value: string | null | undefined) =>
  value ? `${url}${url.includes('?') ? '&' : '?'}${name}=${value}` : url;

/** Every URL of the server's that the page fetches or links to goes through this. */
export const inProject = (url: string) =>
  withParameter(withParameter(url, PROJECT_PARAMETER, current), SIGN_IN_TAG_PARAMETER, signInTag());

/** Everything that the browser keeps about a project, and not under a task's or a chat's id, is named by this. */
export const projectKey = (name: string) => `${current ?? lastProjectId()} ${name}`;

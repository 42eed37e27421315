import { PROJECT_PARAMETER } from '@/domain/local-api';

const STORAGE_KEY = 'taskproof.project';

/** A page stays in one project for life, so that tabs on different projects never cross. */
let current: string | undefined;

export const openProjectId = () => current;

export const lastProjectId = () => localStorage.getItem(STORAGE_KEY) ?? undefined;

export function openProject(id: string) {
  current = id;
  localStorage.setItem(STORAGE_KEY, id);
}

export function switchProject(id: string) {
  localStorage.setItem(STORAGE_KEY, id);
  location.assign('/');
}

export const inProject = (url: string) =>
  current === undefined ? url : `${url}${url.includes('?') ? '&' : '?'}${PROJECT_PARAMETER}=${current}`;

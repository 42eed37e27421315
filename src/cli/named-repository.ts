import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import { AppError } from '@/domain/error';
import { keyOfRemote, looksLikeAddress } from '@/domain/remote-address';
import type { Api } from './client';

async function findMatch(api: Api, typed: string) {
  const folder = await realpath(typed).catch(() => resolve(typed));
  const key = keyOfRemote(typed);
  const [found, another] = (await api.repositories.list.query()).filter(
    ({ id, name, path, remoteUrl }) =>
      id === typed ||
      name.toLowerCase() === typed.toLowerCase() ||
      path === folder ||
      (key && remoteUrl && keyOfRemote(remoteUrl) === key),
  );
  if (another)
    throw new AppError('validation', 'That fits several repositories. Give an id from "taskproof repo list".');
  return found;
}

/** By its id, its name, its folder or its address. */
export async function findNamed(api: Api, typed: string) {
  const found = await findMatch(api, typed);
  if (found) return found;
  throw new AppError('not_found', 'The project has no such repository. See "taskproof repo list" and "repo add".');
}

/** A folder that exists comes first. Otherwise it may be a repository's id, name or address. */
export async function repositoryPathOf(api: Api, typed: string) {
  if (existsSync(typed)) return resolve(typed);
  const found = await (looksLikeAddress(typed) ? findNamed(api, typed) : findMatch(api, typed));
  return found?.path ?? resolve(typed);
}

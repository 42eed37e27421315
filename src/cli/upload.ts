import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { AppError, type ErrorCode, messageOf } from '@/domain/error';
import { findServer } from './client';
import type { CommonOptions } from './command';

/** Stores files on the server, and returns the ids by which a task or a message takes them. */
export async function uploadFiles(options: CommonOptions, paths: string[], requestKey: string | undefined) {
  const { url, headers } = await findServer(options);
  const ids: string[] = [];
  for (const path of paths) {
    const content = await readFile(path).catch((error) => {
      throw new AppError('validation', `Cannot read ${path}: ${messageOf(error)}`);
    });
    const query = new URLSearchParams({ name: basename(path), ...(requestKey && { requestKey }) });
    const body = new Uint8Array(content);
    const response = await fetch(`${url}/files?${query}`, { method: 'POST', headers, body }).catch(() => {
      throw new AppError('unavailable', `The server at ${url} did not take ${path}. Check that it is running.`);
    });
    const reply = (await response.json()) as { id: string; error?: { code: ErrorCode; message: string } };
    if (reply.error) throw new AppError(reply.error.code, reply.error.message);
    ids.push(reply.id);
  }
  return ids;
}

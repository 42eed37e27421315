import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createTRPCClient, httpLink, type TRPCClient, TRPCClientError } from '@trpc/client';
import type { Command } from 'commander';
import { serverErrorIn } from '@/domain/api-error';
import { AppError } from '@/domain/error';
import {
  LOCAL_API_FILE,
  type LocalApi,
  PROJECT_HEADER,
  SESSION_TOKEN_VARIABLE,
  SESSION_URL_VARIABLE,
} from '@/domain/local-api';
import type { AppRouter } from '@/server/api/trpc/router';
import { type CommonOptions, commonOptions } from './command';
import { print } from './output';

export type Api = TRPCClient<AppRouter>;

/** The server's address and a token: the session's inside an agent that we launched, and otherwise the owner's. */
async function readLocalApi(dataDir: string): Promise<LocalApi> {
  const { [SESSION_URL_VARIABLE]: url, [SESSION_TOKEN_VARIABLE]: token } = process.env;
  if (url && token) return { url, token };
  if (url || token) {
    throw new AppError(
      'unauthorized',
      `Inside an agent, both ${SESSION_URL_VARIABLE} and ${SESSION_TOKEN_VARIABLE} must be set.`,
    );
  }
  const announced = await readFile(join(dataDir, LOCAL_API_FILE), 'utf8').catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw new AppError('unavailable', `Cannot read the data folder: ${error.message}`);
    throw new AppError(
      'unavailable',
      `No server is running on ${dataDir}. Start one with "taskproof start" or "taskproof serve", or pass its --data-dir.`,
    );
  });
  return JSON.parse(announced);
}

/** Encodes text for an HTTP header, which cannot carry every character of a name or a path. */
export const encodeForHeader = (text: string) => Buffer.from(text).toString('base64url');

export async function findServer({ dataDir, project }: CommonOptions) {
  const { url, token } = await readLocalApi(dataDir);
  return {
    url,
    headers: { authorization: `Bearer ${token}`, ...(project && { [PROJECT_HEADER]: encodeForHeader(project) }) },
  };
}

/** Calls the running server, and prints the result as JSON or for people. */
export async function callServer<Result>(
  command: Command,
  call: (api: Api) => Promise<Result>,
  describe: (result: Result) => string,
) {
  const options = commonOptions(command);
  print(options, await connect(options, call), describe);
}

export async function connect<Result>(options: CommonOptions, call: (api: Api) => Promise<Result>) {
  const { url, headers } = await findServer(options);
  const api = createTRPCClient<AppRouter>({ links: [httpLink({ url: `${url}/trpc`, headers })] });
  return call(api).catch((thrown) => {
    const unanswered = new AppError(
      'unavailable',
      `The server at ${url} does not answer. Start it with "taskproof start" or "taskproof serve".`,
    );
    throw serverErrorIn(thrown) ?? (thrown instanceof TRPCClientError ? unanswered : thrown);
  });
}

import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import type { Environment } from '@/common/environment';
import { claudeReader } from './claude';
import { codexReader } from './codex';
import { geminiReader } from './gemini';
import { opencodeReader } from './opencode';
import type { LogReader } from './reader';

export const readers = [claudeReader, codexReader, geminiReader, opencodeReader];

/** The client's folders that exist under any of the environments, each once. */
export function findHomes(reader: LogReader, environments: Environment[]) {
  const named = environments.flatMap((env) => reader.homes(env, env.HOME || homedir()));
  return [...new Set(named.filter((home) => existsSync(home)).map((home) => realpathSync(home)))];
}

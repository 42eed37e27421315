import { createInterface } from 'node:readline';
import { z } from 'zod';
import { RunnerUnavailable } from '@/domain/runner-failure';
import { type DockerApi, DockerRefusal } from './docker-api';

export const PULL_TIMEOUT_MS = 10 * 60_000;

const progress = z.object({ error: z.string().optional() });

/** A pull that fails after it began still answers 200, and says why in a line of its progress. */
async function failureIn(stream: NodeJS.ReadableStream) {
  for await (const line of createInterface({ input: stream })) {
    const { error } = line.trim() ? progress.parse(JSON.parse(line)) : {};
    if (error) return error;
  }
  return null;
}

export const isOutOfSpace = (words: string) => /no space left on device|disk quota exceeded/i.test(words);

/** One attempt, with no credentials: Docker keeps those in its client. */
export async function pullImage(api: DockerApi, image: string, signal: AbortSignal) {
  const failure = await api
    .call(async (docker, abortSignal) => failureIn(await docker.pull(image, { abortSignal })), {
      timeoutMs: PULL_TIMEOUT_MS,
      signal,
    })
    .catch((error) => {
      if (error instanceof DockerRefusal) return error.message;
      throw error;
    });
  if (failure === null) return;
  throw new RunnerUnavailable(isOutOfSpace(failure) ? 'quota_full' : 'image_missing', `${image}: ${failure}`);
}

import type { Answer } from './answer';

const MAX_ANSWERS = 2000;
const MAX_BYTES = 16 * 1024 * 1024;

/** Earlier answers that came with an ETag. When it is full, those that were not asked for longest are dropped. */
export class AnswerCache {
  private readonly answers = new Map<string, Answer>();
  private bytes = 0;

  get(key: string) {
    return this.answers.get(key);
  }

  set(key: string, answer: Answer) {
    this.delete(key);
    if (!answer.headers.has('etag')) return;
    this.answers.set(key, answer);
    this.bytes += answer.body.length;
    for (const oldest of this.answers.keys()) {
      if (this.answers.size <= MAX_ANSWERS && this.bytes <= MAX_BYTES) return;
      this.delete(oldest);
    }
  }

  private delete(key: string) {
    this.bytes -= this.answers.get(key)?.body.length ?? 0;
    this.answers.delete(key);
  }
}

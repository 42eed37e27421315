import type { Operations } from '../worker/operations';

/** A file as a worker sees it, piece by piece. */
export async function* readThroughWorker(worker: Operations, path: string) {
  let position = 0;
  for (;;) {
    const piece = Buffer.from(await worker.readPieceAsBase64(path, position), 'base64');
    if (piece.length === 0) return;
    position += piece.length;
    yield piece;
  }
}

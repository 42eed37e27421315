/** Settles as `work` does, or fails as soon as the signal is aborted. The work itself goes on. */
export function unlessAborted<Result>(signal: AbortSignal, work: Promise<Result>) {
  return new Promise<Result>((resolve, reject) => {
    const giveUp = () => reject(signal.reason);
    if (signal.aborted) giveUp();
    signal.addEventListener('abort', giveUp, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', giveUp));
  });
}

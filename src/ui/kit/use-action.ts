import { useRef, useState } from 'react';
import { useErrorToast } from './use-error-text';

/**
 * Something a person sets off. While it runs it is busy and ignores a second tap, even one in the same frame.
 * A failure becomes a toast, or with `inline` is left for the caller to show.
 */
export function useAction<Args extends unknown[]>(work: (...args: Args) => Promise<unknown>, { inline = false } = {}) {
  const [state, setState] = useState<{ args: Args | null; error: unknown }>({ args: null, error: null });
  const isRunning = useRef(false);
  const showError = useErrorToast();

  async function run(...args: Args) {
    if (isRunning.current) return;
    isRunning.current = true;
    setState({ args, error: null });
    try {
      await work(...args);
      setState({ args: null, error: null });
    } catch (error) {
      setState({ args: null, error });
      if (!inline) void showError(error);
    } finally {
      isRunning.current = false;
    }
  }

  return { run, busy: state.args !== null, ...state };
}

import { serverErrorIn } from '@/domain/api-error';
import { newRequestKey } from './api';
import { createBrowserStore } from './browser-store';
import { projectKey } from './open-project';

/** For each form, the key of a request that may have arrived although no answer came. */
const useUnanswered = createBrowserStore<Record<string, string>>('taskproof.unanswered', {});

export const rememberUnanswered = (form: string, requestKey: string) =>
  useUnanswered.setState({ [projectKey(form)]: requestKey });

/** The key for a form's next request. It stays the same, across edits and reloads, until `forgetUnanswered`. */
export function keyUntilAnswered(form: string) {
  const requestKey = useUnanswered.getState()[projectKey(form)] ?? newRequestKey();
  rememberUnanswered(form, requestKey);
  return requestKey;
}

export function forgetUnanswered(form: string) {
  const { [projectKey(form)]: _answered, ...others } = useUnanswered.getState();
  useUnanswered.setState(others, true);
}

/**
 * Whether the server refused because it has already carried out a request with this key and different input. That is
 * the only conflict whose message contains the key.
 */
export function arrivedBefore(error: unknown, requestKey: string) {
  const refusal = serverErrorIn(error);
  return refusal?.code === 'conflict' && refusal.message.includes(requestKey);
}

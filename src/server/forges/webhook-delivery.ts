// What each kind of forge sends to a webhook.

import { createHash, createHmac, timingSafeEqual } from 'node:crypto';
import { z } from 'zod';
import { AppError } from '@/domain/error';
import { type ForgeKind, VERIFIED_STATUS } from '@/domain/forge';

export interface WebhookDelivery {
  headers: Headers;
  body: Buffer;
}

/** The hashes have one length, so not even the secret's length shows in the time that this takes. */
function isSameSecret(given: string | null, expected: string) {
  const hash = (text: string) => createHash('sha256').update(text).digest();
  return timingSafeEqual(hash(given ?? ''), hash(expected));
}

export function isAuthentic(kind: ForgeKind, secret: string, { headers, body }: WebhookDelivery) {
  if (kind === 'gitlab') return isSameSecret(headers.get('x-gitlab-token'), secret);
  const signature = createHmac('sha256', secret).update(body).digest('hex');
  if (kind === 'github') return isSameSecret(headers.get('x-hub-signature-256'), `sha256=${signature}`);
  return isSameSecret(headers.get('x-forgejo-signature') ?? headers.get('x-gitea-signature'), signature);
}

/** Events have many shapes, and a field that has another is of no interest. */
const ifPresent = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);

const eventFields = z.object({
  // GitHub and Gitea.
  repository: ifPresent(z.object({ full_name: z.string() })),
  sender: ifPresent(z.object({ login: z.string() })),
  action: ifPresent(z.string()),
  context: ifPresent(z.string()),
  pull_request: ifPresent(z.object({})),
  // GitLab.
  project: ifPresent(z.object({ path_with_namespace: z.string() })),
  user: ifPresent(z.object({ username: z.string() })),
  object_kind: ifPresent(z.string()),
  // All three.
  changes: ifPresent(z.record(z.string(), z.unknown())),
});

export type WebhookEvent = z.infer<typeof eventFields>;

export function readEvent({ headers, body }: WebhookDelivery): WebhookEvent {
  const text = new TextDecoder().decode(body);
  // GitHub sends a form unless it is told otherwise.
  const isForm = headers.get('content-type')?.startsWith('application/x-www-form-urlencoded');
  try {
    return eventFields.parse(JSON.parse((isForm && new URLSearchParams(text).get('payload')) || text));
  } catch {
    throw new AppError('validation', 'The webhook’s body is not a JSON object.');
  }
}

/** In lower case, as links are. Undefined for an event that is about no repository. */
export const repositoryPathOf = ({ repository, project }: WebhookEvent) =>
  (repository?.full_name ?? project?.path_with_namespace)?.toLowerCase();

/** Whether it only reports a status or a description that Taskproof wrote, as the account `login`. */
export function isEcho(event: WebhookEvent, login: string) {
  if (event.context === VERIFIED_STATUS) return true;
  if ((event.sender?.login ?? event.user?.username) !== login) return false;
  const changed = Object.keys(event.changes ?? {});
  if (event.object_kind === 'merge_request') return changed.includes('description');
  return event.pull_request !== undefined && event.action === 'edited' && changed.includes('body');
}

import { Suspense } from 'react';
import type { Session } from '@/domain/session';
import type { Task } from '@/domain/task';
import { useRuntime } from '@/store/runtime-store';
import { onDemand } from '../kit/on-demand';

// Without its script, the chat's notice still says how to sign in.
const SignedOutBanner = onDemand(
  () => import('../agent-accounts/signed-out-banner'),
  () => null,
);

/** Shown while the chat's agent is signed out on the server. A sandbox has accounts of its own. */
export function SignInOffer({ task, session }: { task: Task; session: Session }) {
  const agent = useRuntime(({ project }) => project.agents.find(({ id }) => id === session.agentId));
  if (agent?.state !== 'needs_sign_in' || task.archived || task.workspace.sandboxed) return null;
  return (
    <Suspense>
      <SignedOutBanner agent={agent} />
    </Suspense>
  );
}

import type { AgentProblem } from '@/domain/agent';
import { messageOf } from '@/domain/error';
import { AgentFailure } from '../acp/agent-failure';
import type { LaunchPlan } from './agents';

/** A failure in the words that a person needs: which agent, and for sign-in, what to run. */
export function problemOf(error: unknown, { agent, signInCommand }: LaunchPlan): AgentProblem {
  if (!(error instanceof AgentFailure) || error.reason !== 'signed_out')
    return { kind: 'error', message: messageOf(error) };
  const wayOut = signInCommand
    ? `On the server, run: ${signInCommand}`
    : 'Sign in to it on the server, then try again.';
  return { kind: 'needs_sign_in', message: `${agent.name} is not signed in (${error.message}). ${wayOut}` };
}

import type { AgentProblem } from '@/domain/agent';
import { messageOf } from '@/domain/error';
import { AgentFailure, isRefusal } from '../acp/agent-failure';
import type { LaunchPlan } from './agents';
import { builtInOf } from './catalogue';

/** A failure in the words that a person needs: which agent, and for sign-in, what to run. */
export function problemOf(error: unknown, { agent, signInCommand }: LaunchPlan): AgentProblem {
  const wayOut = signInCommand
    ? `On the server, run: ${signInCommand}`
    : 'Sign in to it on the server, then try again.';
  if (error instanceof AgentFailure && error.reason === 'signed_out') {
    return { kind: 'needs_sign_in', message: `${agent.name} is not signed in (${error.message}). ${wayOut}` };
  }
  if (isRefusal(error) && builtInOf(agent.kind)?.hidesSignOut) {
    return { kind: 'error', message: `${error.message}\nIt may not be signed in. ${wayOut}` };
  }
  return { kind: 'error', message: messageOf(error) };
}

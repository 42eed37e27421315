import type { AgentProblem } from '@/domain/agent';
import { messageOf } from '@/domain/error';
import { AgentFailure, isRefusal } from '../acp/agent-failure';
import type { LaunchPlan } from './agents';
import { builtInOf } from './catalogue';

function wayToSignIn({ agent, signInCommand, isSandboxed }: LaunchPlan) {
  if (!isSandboxed) {
    const inBrowser = 'An owner can sign in to it under Settings.';
    return signInCommand ? `${inBrowser} Or, on the server, run: ${signInCommand}` : inBrowser;
  }
  return builtInOf(agent.kind)
    ? 'Sign in to it under Settings, Sandbox, then try again.'
    : 'A sandbox has none of the server’s sign-ins, so its profile must name an API key. See Settings, Sandbox.';
}

/** A failure in the words that a person needs: which agent, and for sign-in, what to do. */
export function problemOf(error: unknown, plan: LaunchPlan): AgentProblem {
  const { agent, isSandboxed } = plan;
  const wayOut = wayToSignIn(plan);
  const signedOut = (message: string): AgentProblem =>
    isSandboxed ? { kind: 'needs_sign_in', message, isPersonal: true } : { kind: 'needs_sign_in', message };
  if (error instanceof AgentFailure && error.reason === 'signed_out') {
    return signedOut(`${agent.name} is not signed in (${error.message}). ${wayOut}`);
  }
  if (isRefusal(error) && builtInOf(agent.kind)?.hidesSignOut) {
    const message = `${error.message}\nIt may not be signed in. ${wayOut}`;
    // A sandbox gets its account as it starts, so the next try needs a new process, as after any sign-out.
    return isSandboxed ? signedOut(message) : { kind: 'error', message };
  }
  return { kind: 'error', message: messageOf(error) };
}

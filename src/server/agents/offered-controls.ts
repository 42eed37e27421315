import type { Controls } from '@/domain/session';
import type { AgentConnection } from '../acp/agent-connection';
import { isRefusal } from '../acp/agent-failure';

/**
 * Sets the model of a conversation that was just opened, and returns what the agent then offers, since each model has
 * options of its own. The model shown as current stays the agent's usual one.
 */
export async function setModelAndReadOffer(agent: AgentConnection, model: string | null) {
  const usual = agent.controls.model;
  let refusal: string | null = null;
  try {
    if (model) await agent.set('model', model);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    refusal = error.message;
  }
  const { commands, ...offered } = agent.controls;
  // Commands come in an update of their own, which may still be on its way.
  const controls: Partial<Controls> = { ...offered, model: usual, ...(commands.length > 0 && { commands }) };
  return { controls, refusal };
}

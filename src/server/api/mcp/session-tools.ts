import type { AgentActor } from '@/domain/access';
import { askUserInput, stepCompleteInput } from '@/domain/agent-tool-input';
import type { Services } from '../../services';
import { type Tool, tool } from './tool';

/** The tools of an agent that we launched. Each acts as its session, on its task. */
export function sessionTools({ agentCommands }: Services, agent: AgentActor): Tool[] {
  const stepComplete = tool(
    'step_complete',
    'Say that all the work of the current workflow step is done. The task moves on when your turn ends.',
    stepCompleteInput,
    async ({ summary }) => {
      await agentCommands.signalStep(agent, summary);
      return { next: 'Recorded. End your turn.' };
    },
  );
  return [
    stepComplete,
    { ...stepComplete, name: 'step_complete_kandev', description: 'Another name for step_complete.' },
    tool(
      'ask_user',
      'Ask the people who follow this task a question that you cannot settle yourself. It returns at once: end your turn, and the answer comes as your next message. The task stays in its step until then.',
      askUserInput,
      async (input) => {
        await agentCommands.ask(agent, input);
        return { next: 'The question is shown. End your turn now; the answer will be your next message.' };
      },
    ),
  ];
}

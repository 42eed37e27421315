import type { AgentActor } from '@/domain/access';
import { askUserInput } from '@/domain/agent-tool-input';
import type { Services } from '../../services';
import { sessionTools, underBothNames } from './session-tools';
import { tool } from './tool';

/**
 * The tools of a run's node. It can record checks and artifacts and ask a question, but cannot move or change a task.
 */
export function nodeTools(services: Services, agent: AgentActor, runId: string) {
  const askUser = tool(
    'ask_user',
    'Ask a person a question that you cannot settle yourself. This is a scheduled run, so the answer may take hours. It returns at once: end your turn, and the answer comes as your next message.',
    askUserInput,
    async (input) => {
      await services.runCommands.askFromNode(agent, runId, input);
      return { next: 'The question is recorded. End your turn now; the answer will be your next message.' };
    },
  );
  return [
    ...sessionTools(services, agent).filter(({ name }) => name === 'record_check' || name === 'record_artifact'),
    ...underBothNames(askUser),
  ];
}

import type { AgentActor } from '@/domain/access';
import {
  artifactInput,
  askUserInput,
  claimInput,
  messageTaskInput,
  sectionInput,
  stepCompleteInput,
  taskToolInput,
} from '@/domain/agent-tool-input';
import type { Services } from '../../services';
import { kandevTools } from './kandev-tools';
import { alias, type Tool, tool } from './tool';

/**
 * Offers `ask_user` as `ask_person` too: Gemini CLI has a built-in `ask_user`, and hides any other tool of that name.
 */
export const underBothNames = <Result>(askUser: Tool<'ask_user', Result>) => [
  askUser,
  alias('ask_person', `Another name for ask_user. ${askUser.description}`, askUser),
];

/** The tools of an agent that we launched. Each acts as its session, on its task. */
export function sessionTools(services: Services, agent: AgentActor) {
  const { agentCommands, agentTasks, agentRecords } = services;
  const stepComplete = tool(
    'step_complete',
    'Say that all the work of the current workflow step is done. The task moves on when your turn ends.',
    stepCompleteInput,
    async ({ summary }) => {
      await agentCommands.signalStep(agent, summary);
      return { next: 'Recorded. End your turn.' };
    },
  );
  const askUser = tool(
    'ask_user',
    'Ask the people who follow this task a question that you cannot settle yourself. It returns at once: end your turn, and the answer comes as your next message. The task stays in its step until then.',
    askUserInput,
    async (input) => {
      await agentCommands.ask(agent, input);
      return { next: 'The question is shown. End your turn now; the answer will be your next message.' };
    },
  );
  return [
    tool(
      'task',
      'Read and steer your task in Taskproof. Saying that it is done completes nothing: `complete` has Taskproof run the checks itself.',
      taskToolInput,
      (input) => agentTasks.act(agent, input),
    ),
    tool(
      'message_task',
      'Send a message to the agent of another task, such as your parent or a subtask.',
      messageTaskInput,
      (input) => agentTasks.message(agent, input),
    ),
    tool(
      'record_section',
      'Put progress on record. It outlasts this conversation, and whoever goes on is told of it.',
      sectionInput,
      (input) => agentRecords.section(agent, input),
    ),
    tool(
      'record_check',
      'Report a test or other check that you ran. It is shown as your claim, and verifies nothing.',
      claimInput,
      (input) => agentRecords.claim(agent, input),
    ),
    tool(
      'record_artifact',
      'Point at a file that you produced. Taskproof stores its hash, not a copy.',
      artifactInput,
      (input) => agentRecords.artifact(agent, input),
    ),
    stepComplete,
    alias('step_complete_kandev', 'Another name for step_complete.', stepComplete),
    ...underBothNames(askUser),
    ...kandevTools(services, agent),
  ];
}

import { z } from 'zod';
import {
  acceptInput,
  converseInput,
  finishInput,
  readTurnInput,
  requestInputInput,
  stopInput,
} from '@/domain/run-input';
import type { Coordinator } from '../../runs/coordinator';
import { tool } from './tool';

export const coordinatorTools = (run: Coordinator) => [
  tool(
    'inspect_run',
    'The goal, each node with its status and whether it is ready, and the answers so far.',
    z.strictObject({}),
    () => run.inspect(),
  ),
  tool(
    'converse',
    'Start a node’s next turn. It returns at once, so start every ready node before you wait for any.',
    converseInput,
    (input) => run.converse(input),
  ),
  tool(
    'read_turn',
    'A turn’s output and checks, the permissions that it was refused, and any question that it has for a person. It waits up to 50 seconds for the turn to end; if its status is still running, call it again.',
    readTurnInput,
    (input) => run.readTurn(input),
  ),
  tool(
    'accept_delivery',
    'Accept a node’s latest turn. Its delivery is saved as a file for the nodes after it, and its session is closed.',
    acceptInput,
    (input) => run.accept(input),
  ),
  tool(
    'request_input',
    'Ask a person, while no node is in a turn. Then end your turn; a coordinator is started again with the answer. Nodes that await review can wait five minutes at most.',
    requestInputInput,
    ({ question }) => run.ask(question),
  ),
  tool('finish_run', 'End the run as succeeded, once every node has.', finishInput, ({ summary }) =>
    run.finish(summary),
  ),
  tool('stop_run', 'End the run as failed.', stopInput, ({ reason }) => run.stop(reason)),
];

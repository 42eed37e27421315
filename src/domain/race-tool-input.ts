// Races over MCP, where an unknown argument is refused and every field says what it is for.
import { z } from 'zod';
import { optionValues } from './agent-input';
import { identifier, requiredText } from './fields';
import { racePlan, rivalsOf } from './race-input';

export const toolSettings = z
  .strictObject({
    model: requiredText(500).optional().describe('The id of one of its models.'),
    mode: requiredText(500).optional().describe('The id of one of its modes.'),
    options: optionValues.optional().describe('Its options by id, such as {"effort": "high"}.'),
  })
  .optional()
  .describe('What this agent uses in place of its profile’s settings.');

const { pick, budget } = racePlan.shape;

export const toolRacePlan = z.strictObject({
  rivals: rivalsOf(
    z.strictObject({ agentId: identifier.describe('An id from executor_list.'), settings: toolSettings }),
  ).describe('The entrants besides the task’s own agent. One agent can enter several times.'),
  pick: pick.describe(
    'person: wait for board_race_pick. best: keep the leader. first: keep the first verified. ladder: as first, but one entrant at a time, in order.',
  ),
  budget: z
    .strictObject(budget.unwrap().shape)
    .optional()
    .describe('For all the entrants together. When it runs out, those that are still working are stopped.'),
});

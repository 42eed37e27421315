import type { Actor } from '@/domain/access';
import { outsideClaimInput, outsideSectionInput } from '@/domain/usage-input';
import type { Services } from '../../services';
import { tool } from './tool';

/** For an agent in a person's own terminal. Each writes to the observed task of the session that it names. */
export const outsideTools = ({ outsideRecords }: Services, actor: Actor) => [
  tool(
    'record_section',
    'Put your own session’s progress on record in Taskproof. It outlasts this conversation.',
    outsideSectionInput,
    (input) => outsideRecords.section(actor, input),
  ),
  tool(
    'record_check',
    'Report a test or other check that you ran in your own session. It is shown as your claim, and verifies nothing.',
    outsideClaimInput,
    (input) => outsideRecords.claim(actor, input),
  ),
];

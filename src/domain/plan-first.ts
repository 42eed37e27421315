/** The answer that approves a plan. It goes to the agent as the next message, so it is never translated. */
export const PLAN_APPROVAL = 'The plan is approved. Carry it out.';

/** The id that agents give their plan mode. */
export const PLAN_MODE = 'plan';

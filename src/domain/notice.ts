/** Notices in English, for the CLI and as that part of the English catalogue. */
export const noticeText = {
  start_failed: 'The agent could not start.',
  resume_failed: 'The chat could not be resumed.',
  context_rebuilt: 'The agent no longer has this conversation. It gets the recent transcript with your next message.',
  setting_refused: 'The agent did not take a setting.',
  setup_failed: 'The workspace’s set-up did not finish. Its log is in the task’s details.',
  snapshot_failed: 'No snapshot could be taken of this turn.',
  workspace_replaced: 'The workspace was recreated, so this turn was stopped.',
  output_dropped: 'The agent sent something here that could not be stored.',
  turn_failed: 'The agent could not finish this turn.',
  turn_cut_short: 'The agent ended its turn early.',
  interrupted: 'This turn was interrupted when the server stopped. It was not run again.',
  agent_exited: 'The agent’s process ended. Your next message starts it again.',
  budget_exhausted: 'The attempt’s budget ran out, so its agent was stopped.',
  stopped: 'Stopped.',
  stop_forced: 'The agent ignored Stop, so its process was ended.',
  step_signalled: 'The agent says that this step is complete.',
  handed_over: 'The workflow handed the task to another agent.',
  took_over: 'This agent took the task over. The one before it ended with:',
  profile_unmatched: 'The step names an agent that this project does not have, so the task’s own is used.',
  context_reset: 'The agent starts afresh here, without the conversation above.',
  output_limit: 'The agent was stopped at the limit for one node:',
  continued_here: 'This session began outside Taskproof. The agent remembers it, but its messages are not shown here.',
  host_refused: 'The sandbox kept the agent from reaching a host.',
  agent_remark: 'From the agent:',
} as const;

export type NoticeCode = keyof typeof noticeText;

import { SECOND_AGENT, TASK_AGENT } from './step-profile';
import { blankStep, type Step, type WorkflowDraft } from './workflow';

const step = (name: string, fields: Partial<Step> & Pick<Step, 'completeTaskOnEnter'>): Step => ({
  ...blankStep,
  id: name.toLowerCase().replaceAll(' ', '-'),
  name,
  allowManualMove: true,
  showInCommandPanel: true,
  ...fields,
});

const workflow = (name: string, description: string, steps: Step[]): WorkflowDraft => ({
  name,
  description,
  prompt: '',
  profile: null,
  kept: {},
  steps,
});

const by = (agentName: string) => ({ agentName, model: '', mode: '' });
const works: Step['events'] = {
  on_enter: [{ type: 'auto_start_agent' }],
  on_turn_complete: [{ type: 'move_to_next' }],
};

const backlog = step('Backlog', { completeTaskOnEnter: false, showInCommandPanel: false });
const inProgress = step('In progress', { completeTaskOnEnter: false, isStart: true, events: works });
const review = step('Review', {
  completeTaskOnEnter: false,
  events: { on_turn_start: [{ type: 'move_to_previous' }] },
});
const done = step('Done', { completeTaskOnEnter: true, showInCommandPanel: false });

export const workflowTemplates = {
  standard: workflow('Standard', 'The agent works, you review, and a reply sends it back to work.', [
    backlog,
    inProgress,
    review,
    done,
  ]),

  planThenBuild: workflow('Plan, then build', 'The agent writes a plan, and builds once you approve it.', [
    backlog,
    step('Plan', {
      completeTaskOnEnter: false,
      isStart: true,
      prompt: [
        'Study the code that this task touches, and change nothing yet.',
        'Reply with a short plan: what you will change, what could go wrong, and how we will know that it works.',
        '',
        '{{task_prompt}}',
      ].join('\n'),
      events: {
        on_enter: [{ type: 'enable_plan_mode' }, { type: 'auto_start_agent' }],
        on_turn_complete: [{ type: 'move_to_next', requiresApproval: true }],
        on_exit: [{ type: 'disable_plan_mode' }],
      },
    }),
    step('Build', {
      completeTaskOnEnter: false,
      prompt: [
        'Build this now, following the plan above if there is one. Say where you had to depart from it.',
        '',
        '{{task_prompt}}',
      ].join('\n'),
      events: works,
    }),
    review,
    done,
  ]),

  secondOpinion: workflow('Second opinion', 'A second agent reviews the work with fresh eyes before you do.', [
    backlog,
    { ...inProgress, profile: by(TASK_AGENT) },
    step('Agent review', {
      completeTaskOnEnter: false,
      profile: by(SECOND_AGENT),
      prompt: [
        'Another agent has worked on the task below. Review what it changed in this workspace, and edit nothing.',
        'Run what you can. List each fault with its file and line, worst first, or say that you found none.',
        '',
        '{{task_prompt}}',
      ].join('\n'),
      events: works,
    }),
    { ...review, events: { on_turn_start: [{ type: 'move_to_step', stepId: inProgress.id }] } },
    done,
  ]),

  pullRequest: workflow('Pull request', 'Ends with an open pull request. The task and its chat stay open.', [
    backlog,
    inProgress,
    review,
    step('Pull request', {
      completeTaskOnEnter: false,
      prompt: [
        'The work on "{task_title}" has been reviewed. Commit what is pending, push the branch, and open a pull request.',
        'Its description says what changed, why, and how it was tested. Reply with its address.',
      ].join('\n'),
      events: { on_enter: [{ type: 'auto_start_agent' }] },
    }),
  ]),
};

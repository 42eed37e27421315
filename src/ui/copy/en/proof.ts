import { flakyHoldText } from '@/domain/task';
import { verdictText } from '@/domain/verdict';

export const proof = {
  axes: {
    title: 'Execution, outcome and control',
    execution: 'Execution',
    outcome: 'Outcome',
    control: 'Control',
    verdicts: verdictText,
    controls: {
      ready: 'Ready',
      awaiting_approval: 'Awaits approval',
      policy_hold: 'Policy hold',
      control_failure: 'Control failure',
    },
    checks: '{passed, number} of {checks, plural, one {# check} other {# checks}} passed',
    checksShort: '{passed, number}/{checks, plural, one {# check} other {# checks}}',
  },
  gate: {
    checking: 'Checking before {step}',
    blocked: 'Blocked',
    send: 'Send to agent',
    sent: 'Sent to the agent',
    cleared: 'What stopped the move to {step} is settled. Make it again to complete the task.',
    flaky: flakyHoldText,
    retry: 'Check again',
    seeProof: 'See proof',
    held: {
      checks: 'Checking before {step}',
      proof: 'Not moved to {step}: not proven',
      review: 'Not moved to {step}: needs an approval',
      sign_off: 'Not moved to {step}: needs sign-off',
    },
    heldMany: '{count, plural, one {# task stays} other {# tasks stay}} until proven',
    heldManyHint: 'Each card shows whether its checks are running or have failed.',
    override: 'Override…',
    overrideTitle: 'Complete without proof?',
    overrideHint: 'The task moves to {step}, but is not verified. Its receipt shows your name and your reason.',
    reason: 'Reason',
    overrideAction: 'Override and complete',
    overridden: 'Completed by override',
    reply: 'Reply…',
    replyTitle: 'Reply to the agent',
    message: 'Your reply',
    replyAction: 'Send reply',
  },
  copyable: {
    copy: 'Copy: {label}',
    copied: 'Copied',
    byHand: 'This browser does not allow copying. The text is selected: copy it yourself.',
  },
};

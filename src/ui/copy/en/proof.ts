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
  heldMove: {
    seeProof: 'See proof',
    held: {
      checks: 'Checking before {step}',
      proof: 'Not moved to {step}: not proven',
      review: 'Not moved to {step}: needs an approval',
      sign_off: 'Not moved to {step}: needs sign-off',
    },
  },
};

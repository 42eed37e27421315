import { basisText, costBasisText } from '@/domain/usage';

export const usageFigures = {
  usageFigures: {
    tokenCount: '{count} tokens',
    basis: basisText,
    costBasis: costBasisText,
    shortBasis: { client: 'client’s figure', estimate: 'estimate', mixed: 'partly estimated', unpriced: 'no price' },
    noFigures: 'Unknown: no agent gave figures',
    unpriced: 'Unpriced',
    leavesOut: 'Leaves out {count} tokens without a price.',
    unattributed: '{count} are side calls that no message shows.',
    uncertain: 'Some may be history that a fork replayed.',
  },
};

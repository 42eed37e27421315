export const scoreboard = {
  scoreboard: {
    firstTry: 'Verified at first try',
    contradicted: '“Done” contradicted',
    cost: 'Cost per verified task',
    byAgent: 'By agent and model',
    agent: 'Agent',
    repository: 'Repository',
    unknownModel: 'Unknown model',
    counts: {
      firstTry: '{count, number} of {of, plural, one {# task} other {# tasks}}',
      contradicted: '{count, number} of {of, plural, one {# time} other {# times}}',
    },
    bareCounts: '{count, number} of {of, number}',
    likely: 'Likely {low, number}–{high, number}%',
    tooFew: 'Too few to tell',
    noFirstTry: 'No first tries',
    noneVerified: 'None verified',
    overAll: 'From {tasks, plural, one {# task} other {# tasks}}',
    overPriced: '{priced, number} of {tasks, number} priced',
    emptyTitle: 'Nothing to score in this period',
    emptyHint: 'An agent is scored when checks run on its work. Pick a longer period, or give it a task with checks.',
    method: 'How it is counted',
    terms: {
      done: '“Done”',
      firstTry: 'Verified at first try',
      contradicted: 'Contradicted',
      cost: 'Cost per verified task',
      tasks: 'Which tasks',
      range: 'Likely range',
    },
    meanings: {
      done: 'The agent finished a turn with changed files, or asked to complete the task. A turn that was stopped, failed or ended in a question is not one.',
      firstTry:
        'At the task’s first “done”, every check passed, with no retry and no finding. It counts for the agent that said it.',
      contradicted:
        'A check failed on those files, the old tests failed, or tests went missing. Each fix is another “done”, but the same files count once.',
      cost: 'The mean of all that a verified task cost, fixes included, under the agent that finished it. A task whose cost is not wholly known is left out.',
      tasks:
        'Those with a turn checked in the period, archived ones too. A task without checks has no say, and nor has a check that could not run.',
      range:
        'The band on each bar is the 95% interval, and agents are ordered by its low end for the first try. A percentage needs {fewest, number} cases. Agents may have had tasks of different difficulty.',
    },
  },
};

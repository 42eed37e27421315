export const raceMarks = {
  raceBadge: {
    waiting: 'Race of {entrants, number}',
    running: 'Race · {ended, number} of {entrants, number} ended',
    examining: 'Race · cross-examining',
    ready: 'Race · one leads',
    tie: 'Race · a tie',
    none_verified: 'Race · none verified',
    stopped: 'Race · no winner',
    decided: 'Race of {entrants, number}',
  },
  raceBanner: {
    entrant: 'One of {entrants, number} entrants in a race.',
    loser: 'Another of the race’s {entrants, number} entrants was kept.',
    winner: 'This work was kept from a race of {entrants, number}.',
    back: 'Back to the race',
    compare: 'See the race',
  },
};

export const runChat = {
  runChat: {
    backToRun: 'Back to the run',
    chatName: '{node} · {name}',
    seatTitle: 'The run leads this chat',
    seatHint: 'You can write here once this node has ended. Stopping it cancels the run.',
    coordinatorSeatHint: 'You can write here once this coordinator has finished. Stopping it fails the run.',
    coordinator: 'Coordinator',
  },
};

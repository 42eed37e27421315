export const searchScreen = {
  searchScreen: {
    placeholder: 'A word, a name or a path',
    results: 'Messages found',
    startTitle: 'Find anything that was said',
    startHint: 'Searches what people and agents wrote in this project’s chats, archived tasks included.',
    emptyTitle: 'No message matches',
    emptyHint:
      'A message must have all your words, whole or from their start. Symbols, tool calls and their output are not searched.',
    indexingTitle: 'Messages are still being indexed',
    indexingHint: 'Some may be missing here until that is done.',
    again: 'Search again',
    older: 'Show older results',
    thinking: '{name}, thinking',
  },
};

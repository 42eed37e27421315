export const search = {
  search: {
    inChats: 'Search chats for “{query}”',
    back: 'Back to the search',
    later: 'Show later messages',
    noSuchMessage: 'This chat has no such message, so its end is shown.',
  },
};

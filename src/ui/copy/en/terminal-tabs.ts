export const terminalTabs = {
  terminal: {
    label: 'Terminal',
    exited: 'The shell has exited.',
    restart: 'New shell',
    keys: 'Keys',
  },
  terminalTabs: {
    label: 'Open terminals',
    unnamed: 'Terminal {number}',
    add: 'New terminal',
    actions: 'Terminal actions',
    rename: 'Rename…',
    renameTitle: 'Rename the terminal',
    renameAction: 'Rename',
    name: 'Name',
    close: 'Close…',
    closeTitle: 'Close {name}?',
    closeHint: 'Its shell ends for everyone, with all that runs in it.',
    closeAction: 'Close terminal',
  },
};

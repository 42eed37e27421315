export const settings = {
  settings: {
    title: 'Settings',
    device: 'This device',
    deviceHint: 'Kept in this browser only.',
    theme: 'Theme',
    themes: { system: 'Match the system', light: 'Light', dark: 'Dark' },
    language: 'Language',
    browserLanguage: 'Match the browser',
    tabs: {
      project: 'Project',
      team: 'Team',
      sandbox: 'Sandbox',
      runners: 'Runners',
      connections: 'Connections',
      account: 'Account',
    },
    signOut: 'Sign out',
  },
};

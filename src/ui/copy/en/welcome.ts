export const welcome = {
  welcome: {
    title: 'Hand over your first task',
    intro:
      'An agent works on it in its own copy of your repository. You follow the chat and review the changes, here or on your phone.',
    demoTitle: 'See it work',
    demoHint:
      'A scripted agent bends a test and says that all is well. Taskproof catches it, and gets a real fix. Or watch three race on one task. Each needs no account and takes seconds.',
    demoAction: 'Run the demo',
    raceAction: 'Watch a race',
    ownTitle: 'Use your repository',
    ownHint: 'Ready on this server: {agents}. Your own checkout stays as it is.',
    ownHintSandboxed:
      'Installed on this server: {agents}. In the sandbox an agent needs <sandbox>a sign-in of its own</sandbox>, or an API key.',
    ownHintNoAgent:
      'First install Claude Code, Codex, Gemini or another agent, with one click in <settings>Settings</settings>.',
    ownTerminal: 'Already run agents in your terminal? <usage>See those sessions, and what they cost</usage>.',
    ownAction: 'Create a task',
  },
};

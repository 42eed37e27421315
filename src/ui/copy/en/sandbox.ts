import { sandboxProblemText } from '@/domain/sandbox';

export const sandbox = {
  sandbox: {
    title: 'Sandbox',
    hint: 'Keeps agents, checks and terminals inside their workspace, away from the server’s files, keys and network.',
    hintReadOnly:
      'Keeps agents, checks and terminals inside their workspace, away from the server’s files, keys and network. Only an owner can change these settings.',
    switch: 'Run tasks in a sandbox',
    switchHint:
      'It applies to workspaces made from then on, and they stay sandboxed if it is switched off. Agents in it do not see the server’s sign-ins, so people sign in below. Commits made in it are not signed.',
    offer: {
      hint: 'Keeps agents away from the server’s files and keys. They then need a sign-in in Settings, Sandbox, or an API key.{unconfined, plural, =0 {} one { # existing task stays outside it.} other { # existing tasks stay outside it.}}',
      unavailable: 'Tasks will run with the server’s rights. {reason}',
    },
    problem: sandboxProblemText,
    onlyElsewhere: 'The server itself cannot start a sandbox',
    onlyElsewhereHint:
      'With the sandbox on, tasks run only in containers, and on runners that can start one. Choose that under Runs on, in each repository’s settings.',
    unavailable: 'No sandbox can start on this server',
    stopped: 'The sandbox has stopped working',
    stoppedHint:
      'Until that is put right, nothing runs in a sandboxed workspace. Switch it off to run new tasks with the server’s rights.',
    checkAgain: 'Check again',
    unconfined: {
      title:
        '{count, plural, one {# task still runs} other {# tasks still run}} with the server’s rights, or a runner’s',
      hint: 'Archive and unarchive a task to move it into the sandbox. Its agents then start afresh from the transcript.',
      more: 'and {count, number} more',
    },
    withoutAsking: 'Let agents work without asking',
    withoutAskingHint:
      'In a sandbox, their permission requests are granted at once. Questions and plans still come to you.',
    gaps: {
      title: 'What it does not stop',
      send: 'An agent can send the repository’s content to any host that it may reach.',
      history: 'It can read the repository’s whole history, with other tasks’ saved work in it.',
      resources: 'CPU, memory and disk are not limited.',
      merged: 'Merged code runs unconfined once you run it.',
      owner: 'An owner can switch the sandbox off.',
    },
    network: {
      title: 'Network',
      hint: 'The server’s own machine and network are closed to a sandbox, except for the hosts that you allow.',
      policy: 'Other hosts',
      policies: {
        public: 'Allow every public host',
        ask: 'Ask for each new host',
        list: 'Refuse them all',
      },
      hints: {
        public: 'A sandbox can reach the whole internet.',
        ask: 'A connection waits up to {minutes, number} minutes for an owner’s answer in Needs you.',
        list: 'A sandbox reaches only the allowed hosts. Allow your agents’ providers and your package registries too.',
      },
    },
    hosts: {
      title: 'Allowed hosts',
      hint: 'Every sandbox of the project can reach these. A change to a port of localhost reaches only programs started afterwards.',
      empty: 'No host is allowed yet.',
      add: 'Add host',
      field: 'Host',
      fieldHint:
        'Such as example.com, *.example.com or localhost:5432. Without a port, it means ports 80 and 443. A host on the server’s own machine or network needs its port, and is then open to every agent.',
      submit: 'Allow host',
      remove: 'Remove {entry}',
    },
    mounts: {
      title: 'Read-only mounts',
      hint: 'Files and folders of the server that every sandbox can read, besides its system folders and toolchains. A change reaches only programs started afterwards.',
      empty: 'Nothing is mounted yet.',
      add: 'Add mount',
      field: 'Path on the server',
      fieldHint: 'Every agent and member can read all that is in it, so leave out keys and passwords.',
      submit: 'Mount',
      remove: 'Unmount {entry}',
    },
    requests: {
      asked: 'Hosts that a sandbox asks for',
      askedHint:
        'An allowed host is open to every task of the project. A connection waits {minutes, number} minutes; after that, the task must try again.',
      refused: 'Refused hosts',
      refusedHint: 'A sandbox tried to reach these. After you allow one, the task must try again.',
      status: {
        asking: 'Waits for an answer',
        unanswered: 'Not answered',
        declined: 'Declined by an owner',
        not_listed: 'Not an allowed host',
        not_public: 'On the server’s own machine or network',
      },
      allow: 'Allow',
      allowWithWarning: 'Allow…',
      decline: 'Decline',
      dismiss: 'Dismiss',
      ownerAnswers: 'An owner must answer this.',
      warningTitle: 'Allow {destination}?',
      warning:
        'This address {local, select, yes {is} other {may be}} on the server’s own machine or network, where services often trust whoever reaches them. Every agent and member of this project could then use it. Allow it only if you know what listens there.',
      allowAnyway: 'Allow anyway',
    },
  },
};

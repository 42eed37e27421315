import { AppError } from './error';
import { inEnglish, joinPhrases, phrase, tablePhrase } from './phrase';

/**
 * Where a sandboxed program may connect, besides the hosts that an owner has allowed: to every `public` address, to
 * those that an owner agrees to when it is asked, or to no other (`list`).
 */
export const networkPolicies = ['public', 'ask', 'list'] as const;
export type NetworkPolicy = (typeof networkPolicies)[number];

/** A project's choices. `isOn` holds for workspaces made from then on; the others, for every sandboxed one. */
export interface SandboxSettings {
  isOn: boolean;
  network: NetworkPolicy;
  /** Each is `HOST` or `HOST:PORT`. */
  allowedHosts: string[];
  /** Folders and files of the server that every sandbox can read. */
  mounts: string[];
  /** A sandboxed agent's permission requests are granted without a person. */
  worksWithoutAsking: boolean;
}

export const sandboxOff: SandboxSettings = {
  isOn: false,
  network: 'public',
  allowedHosts: [],
  mounts: [],
  worksWithoutAsking: false,
};

/** Why no sandbox can start on a host, in English, for the CLI and as that part of the English catalogue. */
export const sandboxProblemText = {
  not_linux: 'The sandbox needs Linux. Run the server there, or in a Linux virtual machine.',
  not_installed:
    'The sandbox needs bubblewrap, which is not installed on the server. Install it, on Debian or Ubuntu with "sudo apt install bubblewrap".',
  namespaces_restricted:
    'The sandbox needs user namespaces, which this server does not allow. On Ubuntu, enable the AppArmor profile bwrap-userns-restrict; elsewhere, set the sysctl user.max_user_namespaces above 0. In a container, allow them in its seccomp profile.',
  failed: 'bubblewrap could not start a sandbox on the server.',
} as const;

export interface SandboxProblem {
  cause: keyof typeof sandboxProblemText;
  /** bubblewrap's own words, if it had any. */
  detail: string;
}

export const sandboxProblemPhrase = ({ cause, detail }: SandboxProblem) =>
  joinPhrases([tablePhrase(sandboxProblemText[cause]), detail && `(${detail})`]);

export const describeSandboxProblem = (problem: SandboxProblem) => inEnglish(sandboxProblemPhrase(problem));

export const sandboxUnavailable = (problem: SandboxProblem) =>
  new AppError(
    'unavailable',
    phrase`This workspace is sandboxed (Settings, Sandbox; "taskproof sandbox status"), so nothing was run. ${sandboxProblemPhrase(problem)}`,
  );

/** Why a connection out of a sandbox was refused, in English, for programs and as that part of the English catalogue. */
export const refusalText = {
  not_public: '{destination} is not a public address.',
  not_listed: '{destination} is not among this project’s allowed hosts.',
  declined: 'An owner declined {destination}.',
  unanswered: 'No owner has allowed {destination} yet. It waits in Needs you.',
} as const;

export interface NetworkRefusal {
  /** `HOST:PORT`, as `sandbox allow` takes it. */
  destination: string;
  reason: keyof typeof refusalText;
}

export const describeRefusal = ({ destination, reason }: NetworkRefusal) =>
  `The sandbox refused a connection. ${refusalText[reason].replace('{destination}', () => destination)} An owner can admit it in Settings, Sandbox, or with "taskproof sandbox allow ${destination}".`;

/** A host that some sandbox wanted, and that is not allowed. */
export interface HostRequest {
  destination: string;
  /** `asking` waits in Needs you. */
  status: 'asking' | NetworkRefusal['reason'];
  /** The task that last wanted it, unless that is gone. */
  taskId: string | null;
  requestedAt: string;
}

/** What every member of a project is kept up to date about. */
export interface SandboxState {
  settings: SandboxSettings;
  /** Newest first. */
  hostRequests: HostRequest[];
}

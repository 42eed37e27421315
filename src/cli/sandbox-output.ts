import { describeSandboxProblem, type HostRequest, type NetworkPolicy, type SandboxState } from '@/domain/sandbox';
import type { Api } from './client';
import { columns } from './output';

type Status = Awaited<ReturnType<Api['sandbox']['status']['query']>>;

const policyText: Record<NetworkPolicy, string> = {
  public: 'every public address, and the allowed hosts',
  ask: 'the allowed hosts; an owner is asked for any other, in Needs you',
  list: 'only the allowed hosts',
};

const requestText: Record<HostRequest['status'], string> = {
  asking: 'waits for an owner',
  unanswered: 'waits for an owner',
  declined: 'declined by an owner',
  not_listed: 'not among the allowed hosts',
  not_public: 'not public: it is on the server’s own machine or network',
};

const paragraphs = (...texts: (string | false | null)[]) => texts.filter(Boolean).join('\n\n');

/** Nothing, if there are no rows. */
const table = (title: string, rows: string[][]) => rows.length > 0 && `${title}\n${columns(rows).replace(/^/gm, '  ')}`;

const list = (title: string, entries: string[]) =>
  entries.length === 0 ? `${title}: none` : [`${title}:`, ...entries].join('\n  ');

function describeUnconfined({ total, tasks }: Status['unconfined']) {
  const rows = tasks.map(({ id, title }) => [id, title]);
  const more = total > tasks.length ? [['…', `and ${total - tasks.length} more`]] : [];
  return table(
    'These tasks run with the server’s rights until they are archived and unarchived (one without a repository, for good):',
    [...rows, ...more],
  );
}

function describeRequests(requests: HostRequest[]) {
  const rows = (isAsking: boolean) =>
    requests
      .filter(({ status }) => (status === 'asking') === isAsking)
      .map(({ destination, status, taskId }) => [destination, requestText[status], taskId ? `task ${taskId}` : '']);
  return paragraphs(
    table('Waiting hosts:', rows(true)),
    table('Refused hosts:', rows(false)),
    requests.length > 0 && 'Admit one with "taskproof sandbox allow HOST:PORT".',
  );
}

export function describeStatus({ settings, hostRequests, problem, unconfined }: Status) {
  return paragraphs(
    columns([
      ['sandbox', settings.isOn ? 'on' : 'off'],
      ['can start here', problem ? 'no' : 'yes'],
      ['sandboxed agents', settings.worksWithoutAsking ? 'work without asking' : 'ask for permission'],
      ['network', `${settings.network}: ${policyText[settings.network]}`],
    ]),
    problem && `${describeSandboxProblem(problem)} Until then, nothing runs in a sandboxed workspace.`,
    list('Allowed hosts', settings.allowedHosts),
    list('Read-only mounts', settings.mounts),
    describeRequests(hostRequests),
    settings.isOn && describeUnconfined(unconfined),
    !settings.isOn &&
      !problem &&
      'Every new workspace has the server’s rights. Change that with "taskproof sandbox on".',
  );
}

export const describeSwitchedOn = ({ settings, unconfined }: Status) =>
  paragraphs(
    'The sandbox is on, for workspaces made from now on.',
    'Sandboxed agents do not see the server’s sign-ins. Sign in under Settings, Sandbox, or give the server an API key.',
    settings.worksWithoutAsking
      ? 'They work without asking. "taskproof sandbox on --asking" takes that back.'
      : 'They still ask for permission. To let them work without asking, run "taskproof sandbox on --without-asking".',
    describeUnconfined(unconfined),
  );

export const describeSwitchedOff = () =>
  'The sandbox is off, for workspaces made from now on. Those that are sandboxed stay so.';

export const describeNetwork = ({ settings }: SandboxState) => `A sandbox can reach ${policyText[settings.network]}.`;

export const describeHosts = ({ settings }: SandboxState) =>
  paragraphs(
    list('Allowed hosts', settings.allowedHosts),
    'A change to a port of localhost reaches only programs that start afterwards.',
  );

export const describeMounts = ({ settings }: SandboxState) =>
  paragraphs(list('Read-only mounts', settings.mounts), 'The change reaches only programs that start afterwards.');

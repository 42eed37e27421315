import type { SlotUse } from '@/domain/capacity';
import type { ContainerSettings, Placement, Runner, RunnerOverview, RunnerStatus, RunsOn } from '@/domain/runner';
import type { SandboxProblem } from '@/domain/sandbox';
import { columns } from './output';

const statusWords: Record<RunnerStatus, string> = {
  new: 'not connected yet',
  connected: 'connected',
  reconnecting: 'reconnecting',
  away: 'offline',
};

const sandboxCauses: Record<SandboxProblem['cause'], string> = {
  not_linux: 'that needs Linux',
  not_installed: 'bubblewrap is not installed',
  namespaces_restricted: 'user namespaces are not allowed',
  failed: 'bubblewrap failed',
};

function describeContainer({ image, cpus, memoryMegabytes }: ContainerSettings) {
  const limits = [cpus && `${cpus} CPU${cpus === 1 ? '' : 's'}`, memoryMegabytes && `${memoryMegabytes} MB`];
  return [`a container of ${image}`, ...limits].filter(Boolean).join(', ');
}

export const describePlacement = (placement: Placement) =>
  placement.kind === 'runner' ? `the runner ${placement.name}` : describeContainer(placement);

export function describeRunsOn(runsOn: RunsOn) {
  if (runsOn.kind === 'server') return 'the server';
  if (runsOn.kind === 'container') return describeContainer(runsOn);
  return runsOn.label ? `a runner labelled ${runsOn.label}` : 'any runner';
}

function describeLoad(use: SlotUse | undefined) {
  if (!use) return '';
  return `${use.busy} of ${use.slots}${use.waiting > 0 ? `, ${use.waiting} waiting` : ''}`;
}

const rowOf = ({ id, name, status, isDraining, labels, load, workspaces, lastContactAt, machine }: Runner) => [
  id,
  name,
  `${statusWords[status]}${isDraining ? ', draining' : ''}`,
  labels.join(','),
  describeLoad(load?.agents),
  describeLoad(load?.jobs),
  String(workspaces),
  status === 'connected' ? 'now' : (lastContactAt ?? ''),
  machine ? `${machine.hostname}, ${machine.platform}, Taskproof ${machine.version}` : '',
];

function problemsOf({ name, refusedVersion, machine }: Runner, serverVersion: string) {
  const problems: string[] = [];
  if (refusedVersion) {
    problems.push(`${name} was turned away: it has Taskproof ${refusedVersion}, and the server has ${serverVersion}.`);
  }
  if (machine?.sandboxProblem) {
    const { cause, detail } = machine.sandboxProblem;
    const why = detail || sandboxCauses[cause];
    problems.push(`${name} cannot start a sandbox (${why}), so it gets no workspace that needs one.`);
  }
  return problems;
}

export function describeRunners({ runners, serverVersion, containers }: RunnerOverview) {
  const header = ['ID', 'NAME', 'STATUS', 'LABELS', 'AGENTS', 'JOBS', 'WORKSPACES', 'LAST CONTACT', 'MACHINE'];
  const table =
    runners.length > 0
      ? columns([header, ...runners.map(rowOf)])
      : 'No runners yet. Add one with "taskproof runners add NAME".';
  const problems = runners.flatMap((runner) => problemsOf(runner, serverVersion)).join('\n');
  const containerLine = containers
    ? `Containers: ${containers.running} running on ${containers.engine}, in all projects.`
    : 'Containers: none, because the server was started without --containers.';
  return [table, problems, containerLine].filter(Boolean).join('\n\n');
}

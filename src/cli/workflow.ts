import { createReadStream } from 'node:fs';
import { resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { Command } from 'commander';
import { AppError, messageOf } from '@/domain/error';
import { limits } from '@/domain/limits';
import {
  type ImportPreview,
  type ImportResult,
  KANDEV_DATABASE,
  outlineOf,
  type StepOutline,
  skipText,
} from '@/domain/workflow-file';
import { decodeWorkflowFile } from '@/domain/workflow-file-text';
import { SYNC_FOLDER, syncOutcomes, type WorkflowSource } from '@/domain/workflow-sync';
import { callServer } from './client';
import { commonOptions } from './command';
import { columns } from './output';

const labelled = (label: string, lines: string[]) => lines.map((line) => `${label}: ${line}`);

const describeSteps = (steps: StepOutline[]) =>
  steps.map(({ name, completes }) => (completes ? `${name} (completes)` : name)).join(' → ');

const describeImport = ({ created, replaced, skipped, warnings }: ImportResult) =>
  [
    ...(created.length > 0 ? labelled('created', created) : ['Nothing was created.']),
    ...labelled('replaced', replaced),
    ...labelled('skipped', skipped),
    ...labelled('warning', warnings),
    ...(skipped.length > 0
      ? ['With --preview, this says why a workflow is skipped. --replace updates one that exists.']
      : []),
  ].join('\n');

const describePreview = ({ workflows, warnings }: ImportPreview) =>
  [
    ...workflows.map(({ name, steps, skip, replaces }) =>
      skip
        ? `would skip ${name}: ${skipText[skip]}`
        : `would ${replaces ? 'replace' : 'create'} ${name}: ${describeSteps(steps)}`,
    ),
    ...labelled('warning', warnings),
    'Nothing was stored.',
  ].join('\n');

function describeSource(source: WorkflowSource | null) {
  if (!source) return 'This project syncs no workflows. Set that up with "taskproof workflow sync set".';
  const { repository, branch, folder, report } = source;
  const where = `${folder} on ${branch} in ${repository}`;
  if (!report) return where;
  return [
    `${where}, read at ${report.at}`,
    ...(report.commit ? [`Sync reads commits only. It read ${report.commit.slice(0, 7)}.`] : []),
    ...labelled('not committed, so not synced', report.uncommitted ?? []),
    ...syncOutcomes.flatMap((outcome) => labelled(outcome, report[outcome])),
    ...labelled('problem', report.problems),
    ...labelled('warning', report.warnings),
  ].join('\n');
}

async function readText(file: string | undefined) {
  if (file === undefined) throw new AppError('validation', 'Name a file to import, or pass --kandev.');
  // One byte past the limit is enough to refuse it.
  const bytes = await buffer(createReadStream(file, { end: limits.workflowFileBytes })).catch((error) => {
    throw new AppError('validation', `Cannot read ${file}: ${messageOf(error)}`);
  });
  return decodeWorkflowFile(bytes);
}

interface ImportOptions {
  preview?: boolean;
  kandev?: boolean;
  all?: boolean;
  replace?: boolean;
}

async function importWorkflows(file: string | undefined, options: ImportOptions, command: Command) {
  const { preview, kandev, all, replace } = options;
  if (kandev) {
    if (replace) throw new AppError('validation', '--replace is for a YAML or JSON file, not for --kandev.');
    const input = { path: file && resolve(file), all };
    return preview
      ? callServer(command, (api) => api.workflowFiles.previewKandev.query(input), describePreview)
      : callServer(command, (api) => api.workflowFiles.importKandev.mutate(input), describeImport);
  }
  const input = { text: await readText(file), replace };
  return preview
    ? callServer(command, (api) => api.workflowFiles.preview.mutate(input), describePreview)
    : callServer(command, (api) => api.workflowFiles.import.mutate(input), describeImport);
}

export function addWorkflowCommands(program: Command) {
  const workflow = program.command('workflow').description('list, import, export and sync workflows');

  workflow
    .command('list')
    .description('show each workflow and its steps')
    .action((_options, command) =>
      callServer(
        command,
        async (api) => ({ items: await api.workflows.list.query() }),
        ({ items }) =>
          columns([
            ['NAME', 'STEPS', 'SYNCED FROM'],
            ...items.map((item) => [item.name, describeSteps(outlineOf(item)), item.synced?.file ?? '']),
          ]),
      ),
    );

  workflow
    .command('import [file]')
    .description('add the workflows of a YAML or JSON file; a name that exists is skipped')
    .option('--preview', 'say what would happen, and store nothing')
    .option('--replace', 'a workflow whose name exists replaces that one; its tasks stay in their steps')
    .option('--kandev', `the file is Kandev’s SQLite database (default: ${KANDEV_DATABASE})`)
    .option('--all', 'with --kandev, hidden workflows and built-in templates too')
    .action(importWorkflows);

  workflow
    .command('export <name>')
    .description('print a workflow as a portable file')
    .action((name: string, _options, command) =>
      callServer(
        command,
        async (api) => {
          const { document, yaml } = await api.workflowFiles.export.query({ workflow: name });
          // Drop the final line break, which printing adds again. A second one could become part of the last prompt.
          return commonOptions(command).json ? document : yaml.slice(0, -1);
        },
        String,
      ),
    );

  addSyncCommands(
    workflow.command('sync').description('keep workflows in step with a committed folder of a repository'),
  );
}

function addSyncCommands(sync: Command) {
  sync
    .command('set <repository>')
    .description('set up or change the source, and sync')
    .option('--branch <name>', 'the branch to read (default: the one checked out now)')
    .option('--folder <path>', `the folder within the repository (default: ${SYNC_FOLDER})`)
    .action((repository: string, { branch, folder }: { branch?: string; folder?: string }, command) => {
      const input = { repository: resolve(repository), branch, folder };
      return callServer(command, (api) => api.workflowSync.set.mutate(input), describeSource);
    });

  sync
    .command('run')
    .description('sync now')
    .action((_options, command) => callServer(command, (api) => api.workflowSync.run.mutate(), describeSource));

  sync
    .command('status')
    .description('show the source and the last report')
    .action((_options, command) => callServer(command, (api) => api.workflowSync.get.query(), describeSource));

  sync
    .command('remove')
    .description('stop syncing; the workflows stay, and become editable')
    .action((_options, command) =>
      callServer(
        command,
        (api) => api.workflowSync.remove.mutate(),
        ({ released }) => ['Sync is off.', ...labelled('now editable', released)].join('\n'),
      ),
    );
}

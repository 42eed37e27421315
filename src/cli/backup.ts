import { resolve } from 'node:path';
import type { Command } from 'commander';
import { connect } from './client';
import { commonOptions } from './command';
import { refuseInsideAgent } from './managed/lock';
import { print } from './output';

const describeRows = (rows: number) => `${rows.toLocaleString('en')} rows`;

export function addBackupCommands(program: Command) {
  program
    .command('backup <file>')
    .description('write a consistent copy of the database, whether or not the server runs')
    .action(async (path: string, _options, command: Command) => {
      refuseInsideAgent();
      const options = commonOptions(command);
      const file = resolve(path);
      const { isDataFolderInUse } = await import('@/server/data-folder');
      const storage = { dataDir: options.dataDir, url: process.env.DATABASE_URL };
      const backup = (await isDataFolderInUse(options.dataDir))
        ? await connect(options, (api) => api.backup.create.mutate({ file }))
        : await (await import('@/server/backup/offline')).backUpOffline(storage, file);
      print(options, backup, ({ rows }) => `Backed up ${describeRows(rows)} to ${file}.`);
    });

  program
    .command('restore <file>')
    .description('load a backup into the embedded database, or into DATABASE_URL; stop the server first')
    .option('--replace', 'replace the data that is there, after backing it up')
    .action(async (path: string, { replace = false }: { replace?: boolean }, command: Command) => {
      refuseInsideAgent();
      const options = commonOptions(command);
      const { restoreOffline } = await import('@/server/backup/offline');
      const { endLeftoverProcesses } = await import('@/host/local-host');
      const storage = { dataDir: options.dataDir, url: process.env.DATABASE_URL };
      const restored = await restoreOffline(storage, resolve(path), replace, endLeftoverProcesses);
      print(options, restored, ({ rows, createdAt, replaced }) =>
        [
          `Restored ${describeRows(rows)}, as of ${createdAt}.`,
          replaced && `The data that was there is in ${replaced}.`,
        ]
          .filter(Boolean)
          .join('\n'),
      );
    });
}

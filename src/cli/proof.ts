import type { Command } from 'commander';
import { receiptMarkdown } from '@/domain/receipt-markdown';
import { addCheckCommands } from './check';
import { addCiTokenCommands } from './ci-token';
import { callServer } from './client';
import { commonOptions } from './command';
import { number } from './option-values';
import { columns } from './output';

export function addProofCommands(program: Command) {
  program
    .command('receipt <task>')
    .description('what was asked, what changed, and what proves it')
    .option('--markdown', 'as a document to paste elsewhere')
    .action((taskId: string, { markdown }: { markdown?: boolean }, command) =>
      markdown && !commonOptions(command).json
        ? callServer(
            command,
            (api) => api.proof.markdown.query({ taskId }),
            (text) => text.trimEnd(),
          )
        : callServer(
            command,
            (api) => api.proof.receipt.query({ taskId }),
            (receipt) => receiptMarkdown(receipt, { plain: true }).trimEnd(),
          ),
    );

  program
    .command('attention')
    .description('the tasks that need a person')
    .option('--limit <number>', 'at most 50 (default: 5)', number)
    .option('--offset <number>', 'how many to skip', number)
    .action(({ limit, offset }: { limit?: number; offset?: number }, command) =>
      callServer(
        command,
        (api) => api.attention.page.query({ limit, offset }),
        ({ items, total }) =>
          total === 0
            ? 'Nothing needs you.'
            : `${columns(items.map(({ task_id, title, attention }) => [task_id, attention.kind, title, attention.summary]))}\n${items.length} of ${total}`,
      ),
    );

  addCheckCommands(program);
  addCiTokenCommands(program);
}

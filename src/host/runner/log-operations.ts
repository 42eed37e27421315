import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { HostContext } from '../context';
import type { Call } from '../link/call';

/** `ownHome` is that of a container, whose one workspace's agents use it. A runner's user keeps their logs private. */
export function createLogOperations({ layout, workers }: HostContext, ownHome: string | undefined) {
  const logsOf = (id: string) => layout.sandboxOf({ id }).logs;

  return {
    async listLogs({ workspaceId: id }: { workspaceId: string }) {
      await workers.unconfined.mirrorLogs(ownHome ?? layout.sandboxOf({ id }).home, logsOf(id));
      const logs = [];
      for (const entry of await readdir(logsOf(id), { recursive: true, withFileTypes: true }).catch(() => [])) {
        if (!entry.isFile()) continue;
        const file = join(entry.parentPath, entry.name);
        const { size, mtimeMs } = await stat(file);
        logs.push({ path: relative(logsOf(id), file), size, modified: Math.round(mtimeMs) });
      }
      return logs;
    },

    async readLog({ workspaceId, path, size }: { workspaceId: string; path: string; size: number }, call: Call) {
      if (size === 0) return;
      const content = createReadStream(join(logsOf(workspaceId), path), { end: size - 1 });
      await pipeline(content, call.stream('log'), { signal: call.signal });
    },
  };
}

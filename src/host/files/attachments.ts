import { mkdir, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Attachments } from '../host';
import type { Layout } from '../layout';

/** No sandbox can write in these folders, so no worker is needed to write there safely. */
export const createAttachments = (layout: Layout): Attachments => ({
  folderOf: (workspace) => layout.attachmentsOf(workspace),
  async put(workspace, { id, name, content }) {
    const folder = join(layout.attachmentsOf(workspace), basename(id));
    const path = join(folder, basename(name));
    await mkdir(folder, { recursive: true });
    // An agent outside a sandbox may have changed an earlier copy, or put a link in its place.
    await rm(path, { force: true });
    await writeFile(path, content, { mode: 0o444, flag: 'wx' });
    return path;
  },
  share: async (_workspace, file) => file,
});

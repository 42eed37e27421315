import { pathToFileURL } from 'node:url';
import type { ContentBlock } from '@agentclientprotocol/sdk';
import { and, eq } from 'drizzle-orm';
import { limits } from '@/domain/limits';
import { type Attachment, imageTypes } from '@/domain/message';
import type { Host, WorkspaceRef } from '@/host/host';
import type { Db } from '../db/database';
import { files } from '../db/schema/sessions';
import { identify } from './identify';

const INTRODUCTION = 'These files are attached to the message. They lie outside the workspace: copy one to change it.';

interface Reader {
  workspace: WorkspaceRef;
  takesImages: boolean;
}

/**
 * How attached files reach an agent: a `note` that gives each one's path and quotes short texts, and `blocks`.
 *
 * Plain text is the one kind of block that every agent passes on whole. Of an embedded resource, Claude drops most
 * binary ones and Codex pastes their base64. Qwen drops a link that leads out of the workspace.
 */
export async function describeAttachments(db: Db, host: Host, reader: Reader, attachments: Attachment[]) {
  const { workspace, takesImages } = reader;
  const entries: string[] = [];
  const blocks: ContentBlock[] = [];
  for (const { id, name } of attachments) {
    const [file] = await db
      .select({ content: files.content })
      .from(files)
      .where(and(eq(files.projectId, workspace.projectId), eq(files.id, id)));
    if (!file) throw new Error(`The attachment ${name} is no longer stored. Attach it again.`);
    const { content } = file;
    const { mediaType, text, fileName } = identify(name, content);
    const path = await host.attachments.put(workspace, { id, name: fileName, content });
    const isQuoted = text !== null && content.length <= limits.inlinedAttachmentBytes;
    const tag = `attached-file name=${JSON.stringify(name)} path=${JSON.stringify(path)} bytes="${content.length}"`;
    entries.push(isQuoted ? `<${tag}>\n${text}\n</attached-file>` : `<${tag} />`);

    if (takesImages && imageTypes.includes(mediaType)) {
      blocks.push({ type: 'image', mimeType: mediaType, data: content.toString('base64') });
    } else if (!isQuoted && (text !== null || mediaType === 'application/pdf')) {
      // Gemini's read tool opens a file outside the workspace only if it was linked.
      blocks.push({ type: 'resource_link', name: fileName, uri: pathToFileURL(path).href });
    }
  }
  return { note: entries.length > 0 ? [INTRODUCTION, ...entries].join('\n') : null, blocks };
}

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
const REMINDER = 'These files were attached to earlier messages.';

interface Reader {
  workspace: WorkspaceRef;
  takesImages: boolean;
}

/** Puts a copy where the workspace's agents can read it. Null if the file is no longer stored. */
async function copyFor(db: Db, host: Host, workspace: WorkspaceRef, { id, name }: Attachment) {
  const [file] = await db
    .select({ content: files.content })
    .from(files)
    .where(and(eq(files.projectId, workspace.projectId), eq(files.id, id)));
  if (!file) return null;
  const { content } = file;
  const identity = identify(name, content);
  const path = await host.attachments.put(workspace, { id, name: identity.fileName, content });
  const tag = `attached-file name=${JSON.stringify(name)} path=${JSON.stringify(path)} bytes="${content.length}"`;
  return { ...identity, content, path, tag };
}

/** For an agent that gets its conversation as a transcript, which names files but does not hold them. */
export async function recallAttachments(db: Db, host: Host, workspace: WorkspaceRef, attachments: Attachment[]) {
  const entries: string[] = [];
  for (const attachment of attachments) {
    const copy = await copyFor(db, host, workspace, attachment);
    if (copy) entries.push(`<${copy.tag} />`);
  }
  return entries.length > 0 ? [REMINDER, ...entries].join('\n') : null;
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
  for (const attachment of attachments) {
    const copy = await copyFor(db, host, workspace, attachment);
    if (!copy) throw new Error(`The attachment ${attachment.name} is no longer stored. Attach it again.`);
    const { content, mediaType, text, fileName, path, tag } = copy;
    const isQuoted = text !== null && content.length <= limits.inlinedAttachmentBytes;
    entries.push(isQuoted ? `<${tag}>\n${text}\n</attached-file>` : `<${tag} />`);

    const uri = pathToFileURL(path).href;
    if (takesImages && imageTypes.includes(mediaType)) {
      blocks.push({ type: 'image', mimeType: mediaType, data: content.toString('base64'), uri });
    } else if (!isQuoted && (text !== null || mediaType === 'application/pdf')) {
      // Gemini's read tool opens a file outside the workspace only if it was linked.
      blocks.push({ type: 'resource_link', name: fileName, uri });
    }
  }
  return { note: entries.length > 0 ? [INTRODUCTION, ...entries].join('\n') : null, blocks };
}

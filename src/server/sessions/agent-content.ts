import type { ContentBlock } from '@agentclientprotocol/sdk';
import { newId } from '@/common/id';
import { storedImageAddress } from '@/domain/file-reference';
import { limits, megabytes } from '@/domain/limits';
import { imageTypes } from '@/domain/message';
import { files } from '../db/schema/sessions';
import type { TranscriptWriter } from './transcript-writer';

/** What stands for a block of content in a reply. An image is stored with the chat, and shown by Markdown. */
export function contentAsText(content: ContentBlock, writer: Pick<TranscriptWriter, 'write'>) {
  if (content.type === 'text') return content.text;
  if (content.type === 'image') return `\n\n${storeImage(content, writer)}\n\n`;
  return `\n\n[${content.type === 'resource_link' ? content.uri : content.type}]\n\n`;
}

function storeImage({ data, mimeType }: { data: string; mimeType: string }, writer: Pick<TranscriptWriter, 'write'>) {
  const content = Buffer.from(data, 'base64');
  // Any other type, such as SVG, could run scripts when its address is opened.
  if (!imageTypes.includes(mimeType) || content.length === 0) return '[image]';
  if (content.length > limits.attachmentBytes) return `[image of more than ${megabytes(limits.attachmentBytes)}]`;
  const id = newId('file');
  const file = { id, name: mimeType.replace('/', '.'), mediaType: mimeType, content };
  writer.write(
    id,
    ({ tx, session: { id: sessionId, projectId } }) => tx.db.insert(files).values({ ...file, projectId, sessionId }),
    data.length,
  );
  return `![](${storedImageAddress(id)})`;
}

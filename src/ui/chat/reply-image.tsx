import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useTranslations } from 'use-intl';
import { referenceInAddress, STORED_IMAGE_ADDRESS } from '@/domain/file-reference';
import { api } from '@/store/api';
import { inProject } from '@/store/open-project';
import { rawFileUrl, useShowFile } from '../files/opened-file';
import { filesKey } from '../workspace/use-workspace-access';
import { useChatAddress } from './chat-context';
import { useMayOpen } from './file-link';

const MOST_RETRIES = 3;
const RETRY_MS = 700;

const imageClass = 'max-h-72 min-h-11 min-w-11 max-w-full rounded-lg border bg-canvas object-scale-down';

async function loadImage(taskId: string, path: string) {
  const address = await api.history.locateFile.query({ taskId, path });
  const file = await api.workspace.file.query({ taskId, ...address });
  if (file.kind === 'image') return { address, source: `${rawFileUrl(taskId, address)}&modified=${file.modified}` };
  if (file.kind !== 'text' || file.isCut || !/\.svg$/i.test(path)) return null;
  // As an image, an SVG runs no script and loads nothing. As data, it is not of our origin even in a tab of its own.
  return { address, source: `data:image/svg+xml,${encodeURIComponent(file.text)}` };
}

interface WorkspaceImageProps {
  path: string;
  description: string;
  /** Stands in until the image has loaded, and if it cannot. */
  fallback?: ReactNode;
}

/** The file as it is now, which is not always as it was when the reply was written. */
export function WorkspaceImage({ path, description, fallback }: WorkspaceImageProps) {
  const t = useTranslations('fileLinks');
  const { taskId } = useChatAddress();
  const [brokenSource, setBrokenSource] = useState('');
  const showFile = useShowFile(taskId);
  const mayOpen = useMayOpen(path);
  const { data: image, error } = useQuery({
    queryKey: [...filesKey(taskId), 'image', path],
    queryFn: () => loadImage(taskId, path),
    enabled: mayOpen,
    retry: false,
  });
  if (!mayOpen || !image || error || image.source === brokenSource) return fallback;
  return (
    <button
      type="button"
      title={t('open', { path })}
      onClick={() => showFile({ address: image.address, line: null })}
      className="max-w-full align-top"
    >
      {/* biome-ignore lint/performance/noImgElement: exported pages have no image optimiser */}
      <img src={image.source} alt={description} onError={() => setBrokenSource(image.source)} className={imageClass} />
    </button>
  );
}

function StoredImage({ address, description }: { address: string; description: string }) {
  const t = useTranslations('fileLinks');
  const url = inProject(address);
  // A reply streams out a moment before it is stored, and its image with it.
  const [retries, setRetries] = useState(0);
  function retryLater() {
    if (retries < MOST_RETRIES) setTimeout(() => setRetries(retries + 1), RETRY_MS);
  }
  return (
    <a href={url} target="_blank" rel="noreferrer" className="inline-block max-w-full align-top">
      {/* biome-ignore lint/performance/noImgElement: exported pages have no image optimiser */}
      <img key={retries} onError={retryLater} src={url} alt={description || t('agentImage')} className={imageClass} />
    </a>
  );
}

export default function ReplyImage({ address, description }: { address: string; description: string }) {
  if (STORED_IMAGE_ADDRESS.exec(address)?.[0] === address) {
    return <StoredImage address={address} description={description} />;
  }
  const path = referenceInAddress(address)?.path;
  const text = description || address;
  return path ? <WorkspaceImage path={path} description={text} fallback={text} /> : text;
}

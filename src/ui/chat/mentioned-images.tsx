import { memo } from 'react';
import { mentionedImages } from '@/domain/file-reference';
import { WorkspaceImage } from './reply-image';

const MOST_MENTIONED_IMAGES = 4;

/** Beneath a reply: the images that it only names. */
export default memo(function MentionedImages({ text }: { text: string }) {
  return (
    <div className="mt-2.5 flex flex-wrap items-start gap-2 empty:hidden">
      {mentionedImages(text)
        .slice(0, MOST_MENTIONED_IMAGES)
        .map((path) => (
          <WorkspaceImage key={path} path={path} description={path} />
        ))}
    </div>
  );
});

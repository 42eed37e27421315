import clsx from 'clsx';
import type { ComponentProps } from 'react';
import { limits } from '@/domain/limits';
import { useRuntime } from '@/store/runtime-store';
import { ComposerText } from '../chat/composer-text';
import { useMe } from '../shell/me';

interface CommentFieldProps extends Omit<ComponentProps<typeof ComposerText>, 'place' | 'sources'> {
  /** The draft whose `text` it edits. */
  draft: string;
  /** Viewers cannot read what is written here, so they are not offered for a mention. */
  isForMembers?: boolean;
}

/** Text for people, in which `@` completes a teammate's name. */
export function CommentField({ draft, isForMembers = false, className, ...props }: CommentFieldProps) {
  const myId = useMe().data?.id;
  const people = useRuntime(({ project }) => project.people).filter(
    ({ id, role }) => id !== myId && !(isForMembers && role === 'viewer'),
  );
  return (
    <ComposerText
      {...props}
      place={{ draft, field: 'text' }}
      sources={{ commands: undefined, files: null, people }}
      suggests="above"
      maxLength={limits.noteCharacters}
      className={clsx(
        'field-sizing-content block max-h-[30dvh] w-full resize-none px-3 pointer-coarse:text-base outline-none',
        props.isInForm && 'min-h-18 rounded-lg border border-edge bg-surface py-2 focus:border-accent',
        className,
      )}
    />
  );
}

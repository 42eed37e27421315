import clsx from 'clsx';
import { createElement, type ReactNode } from 'react';
import { splitAtMentions } from '@/domain/person-mention';
import { useRuntime } from '@/store/runtime-store';
import { useMe } from '../shell/me';

const codeOrAddress = /(```[\s\S]*?```|`[^`\n]+`|https?:\/\/[^\s<>]*[^\s<>.,;:!?)'"。，])/;

function decorate(piece: string, index: number): ReactNode {
  // `split` puts what it matched at the odd places.
  if (index % 2 === 0) return piece;
  if (piece.startsWith('```')) {
    const code = piece.slice(3, -3).replace(/^\w*\n/, '');
    return <code className="my-1 block rounded-md bg-wash px-2 py-1 text-xs/5">{code.trimEnd()}</code>;
  }
  if (piece.startsWith('`')) return <code className="rounded bg-wash px-1 text-[0.9em]">{piece.slice(1, -1)}</code>;
  return (
    <a href={piece} target="_blank" rel="noreferrer" className="text-accent underline underline-offset-2">
      {piece}
    </a>
  );
}

/** A comment as it was typed, with its mentions, code and links marked. */
export function CommentText({ text }: { text: string }) {
  const people = useRuntime(({ project }) => project.people);
  const myId = useMe().data?.id ?? '';
  const parts = splitAtMentions(text, people).flatMap(({ text: part, personIds }) => {
    if (personIds.length === 0) return part.split(codeOrAddress).map(decorate);
    const className = clsx('rounded font-medium text-accent', personIds.includes(myId) && 'bg-accent-wash px-0.5');
    return createElement('span', { className }, part);
  });
  // Children as arguments, because they have an order but no keys.
  return createElement('p', { className: 'wrap-anywhere whitespace-pre-wrap' }, ...parts);
}

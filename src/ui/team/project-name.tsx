import clsx from 'clsx';
import { useMe } from '../shell/me';

/** For a phone, which has no sidebar to say where one is. */
export function ProjectName({ className }: { className?: string }) {
  const name = useMe().data?.project.name;
  return <p className={clsx('truncate text-[11px]/3.5 text-muted', className)}>{name}</p>;
}

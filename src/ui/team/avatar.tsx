import clsx from 'clsx';
import type { CSSProperties } from 'react';
import type { Teammate } from '@/domain/team';

const hueOf = (id: string) => [...id].reduce((hue, character) => (hue * 31 + character.charCodeAt(0)) % 360, 0);

/** With a label it stands alone; without, the name is beside it. */
export function Avatar({
  person,
  label,
  className,
}: {
  person: Pick<Teammate, 'id' | 'name'>;
  label?: string;
  className?: string;
}) {
  const [initial] = new Intl.Segmenter().segment(person.name);
  return (
    <span
      {...(label ? { role: 'img', 'aria-label': label, title: label } : { 'aria-hidden': true })}
      style={{ '--hue': hueOf(person.id) } as CSSProperties}
      className={clsx(
        'grid shrink-0 select-none place-items-center rounded-full bg-[oklch(0.48_0.1_var(--hue))] font-semibold text-white uppercase leading-none',
        className ?? 'size-5 text-[10px]',
      )}
    >
      {initial?.segment}
    </span>
  );
}

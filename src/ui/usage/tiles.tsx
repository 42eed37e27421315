import clsx from 'clsx';

interface Tile {
  name: string;
  figure: string;
  isMuted?: boolean;
  /** What the figure rests on. */
  basis: string | false | null;
  notes: (string | false | null)[];
}

export function Tiles({ tiles }: { tiles: Tile[] }) {
  return (
    <div className="grid grid-cols-2 gap-3 md:grid-cols-3 md:gap-4">
      {tiles.map((tile) => (
        <section
          key={tile.name}
          aria-label={tile.name}
          className="rounded-xl border bg-raised p-4 shadow-card max-md:last:col-span-2"
        >
          <h2 className="font-medium text-muted text-xs">{tile.name}</h2>
          <p className={clsx('my-1 font-semibold text-2xl tabular-nums tracking-tight', tile.isMuted && 'text-muted')}>
            {tile.figure}
          </p>
          <p className="text-xs first-letter:uppercase">{tile.basis}</p>
          <p className="text-muted text-xs first-letter:uppercase">{tile.notes.filter(Boolean).join(' ')}</p>
        </section>
      ))}
    </div>
  );
}

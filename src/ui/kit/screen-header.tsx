import type { ReactNode } from 'react';
import { PaletteButton } from '../palette/palette-button';
import { ProjectName } from '../team/project-name';
import { useIsPhone } from './use-media';

export function ScreenHeader({ title, beside, children }: { title: string; beside?: ReactNode; children?: ReactNode }) {
  const isPhone = useIsPhone();
  return (
    <>
      {isPhone && <ProjectName className="shrink-0 px-4 pt-1.5" />}
      <header className="flex min-h-13 shrink-0 items-center gap-2 border-b bg-surface px-4 py-1">
        <div className="mr-auto flex min-w-0 items-center gap-1 md:pr-2">
          <h1 className="truncate font-semibold text-[17px] max-md:not-last:sr-only md:text-sm">{title}</h1>
          {beside}
        </div>
        {children}
        {isPhone && <PaletteButton className="-mr-2" />}
      </header>
    </>
  );
}

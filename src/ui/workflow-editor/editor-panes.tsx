import type { ReactNode } from 'react';
import { Diagram } from './diagram';
import { useEditor } from './editor-context';
import { Outline } from './outline';

export function DesktopPanes({ form }: { form: ReactNode }) {
  const { selectedStepId } = useEditor();
  return (
    <div className="flex min-h-0 flex-1">
      <div className="flex w-78 shrink-0 flex-col gap-6 overflow-y-auto border-r p-3 xl:w-64">
        <Outline />
        <Diagram className="rounded-lg bg-canvas xl:hidden" />
      </div>
      <div key={selectedStepId} className="relative min-w-0 flex-1 overflow-y-auto px-6 py-4">
        {form}
      </div>
      <Diagram className="w-76 shrink-0 overflow-y-auto border-l bg-canvas p-3 max-xl:hidden" />
    </div>
  );
}

/** The overview, or one form. */
export function PhonePanes({ form, controls }: { form: ReactNode; controls: ReactNode }) {
  const { selectedStepId } = useEditor();
  return (
    <>
      {form ? (
        <div key={selectedStepId ?? 'settings'} className="relative min-h-0 flex-1 overflow-y-auto px-4 py-2">
          {form}
        </div>
      ) : (
        <div className="relative flex min-h-0 flex-1 flex-col gap-4 overflow-y-auto p-2">
          <Outline />
          <Diagram className="rounded-xl bg-canvas p-2" />
        </div>
      )}
      {controls && (
        <div className="flex shrink-0 items-center gap-2 border-t px-4 pt-2 pb-[max(0.5rem,env(safe-area-inset-bottom))]">
          {controls}
        </div>
      )}
    </>
  );
}

import { History, Undo2 } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { SnapshotSummary } from '@/domain/workspace';
import { api, keyed } from '@/store/api';
import { Button } from '../kit/button';
import { FormDialog } from '../kit/form-dialog';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';

const icons = { after: History, before: Undo2 };
type Side = keyof typeof icons;

/** Puts the files back as they stood at a snapshot. */
export function RewindBar({ taskId, snapshot, onDone }: { taskId: string; snapshot: SnapshotSummary; onDone(): void }) {
  const t = useTranslations('changes.rewind');
  const [side, setSide] = useState<Side | null>(null);
  const rewind = useAction(
    async (to: Side) => {
      await api.workspace.rewind.mutate(keyed({ taskId, snapshotId: snapshot.id, to }));
      toast.success(t('done'));
      onDone();
    },
    { inline: true },
  );
  const sides: Side[] = snapshot.kind === 'turn' && snapshot.changed ? ['before', 'after'] : ['after'];
  return (
    <div className="flex shrink-0 flex-wrap justify-end gap-2 border-t p-2">
      {sides.map((name) => (
        <Button key={name} icon={icons[name]} onClick={() => setSide(name)}>
          {t(`${name}.action`)}
        </Button>
      ))}
      {side && (
        <FormDialog
          title={t(`${side}.title`)}
          description={t('hint')}
          submitLabel={t('submit')}
          action={rewind}
          onSubmit={() => rewind.run(side)}
          onClose={() => setSide(null)}
        />
      )}
    </div>
  );
}

import { History, Undo2 } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { SnapshotSummary } from '@/domain/workspace';
import { api, keyed } from '@/store/api';
import { Button } from '../kit/button';
import { ConfirmDialog } from '../kit/confirm-dialog';
import { toast } from '../kit/toast';

const icons = { after: History, before: Undo2 };
type Side = keyof typeof icons;

/** Puts the files back as they stood at a snapshot. */
export default function RewindBar({
  taskId,
  snapshot,
  onDone,
}: {
  taskId: string;
  snapshot: SnapshotSummary;
  onDone(): void;
}) {
  const t = useTranslations('rewind');
  const [side, setSide] = useState<Side | null>(null);
  async function rewind(to: Side) {
    await api.workspace.rewind.mutate(keyed({ taskId, snapshotId: snapshot.id, to }));
    toast.success(t('done'));
    onDone();
  }
  const sides: Side[] = snapshot.kind === 'turn' && snapshot.changed ? ['before', 'after'] : ['after'];
  return (
    <div className="flex shrink-0 flex-wrap justify-end gap-2 border-t p-2">
      {sides.map((name) => (
        <Button key={name} icon={icons[name]} onClick={() => setSide(name)}>
          {t(`${name}.action`)}
        </Button>
      ))}
      {side && (
        <ConfirmDialog
          danger={false}
          title={t(`${side}.title`)}
          description={t('hint')}
          submitLabel={t('submit')}
          onConfirm={() => rewind(side)}
          onClose={() => setSide(null)}
        />
      )}
    </div>
  );
}

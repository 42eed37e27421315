import { ListChecks, Pencil, Plus, X } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { CheckSpec } from '@/domain/check';
import { limits } from '@/domain/limits';
import { Button, IconButton } from '../../kit/button';
import { CheckDialog } from '../../proof/check-dialog';

/** Checks that exist only in the draft. */
export function CheckList({ checks, onChange }: { checks: CheckSpec[]; onChange(checks: CheckSpec[]): void }) {
  const t = useTranslations('checks');
  // One past the last is a new check.
  const [editedIndex, setEditedIndex] = useState<number | null>(null);
  return (
    <div className="flex flex-col gap-2">
      {checks.length > 0 && (
        <ul className="divide-y rounded-lg border">
          {checks.map(({ name }, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a check has no id before it is saved, and a row has no state
            <li key={index} className="flex items-center py-0.5 pr-0.5 pl-3">
              <ListChecks className="text-muted" />
              <span className="wrap-anywhere mx-2 flex-1">{name}</span>
              <IconButton icon={Pencil} label={t('edit', { name })} onClick={() => setEditedIndex(index)} />
              <IconButton icon={X} label={t('remove', { name })} onClick={() => onChange(checks.toSpliced(index, 1))} />
            </li>
          ))}
        </ul>
      )}
      {checks.length < limits.checks && (
        <Button
          variant="ghost"
          icon={Plus}
          onClick={() => setEditedIndex(checks.length)}
          className="-ml-2 self-start px-2!"
        >
          {t('add')}
        </Button>
      )}
      {editedIndex !== null && (
        <CheckDialog
          hiddenTests="none"
          check={checks[editedIndex]}
          onSave={async (check) => onChange(checks.toSpliced(editedIndex, 1, check))}
          onClose={() => setEditedIndex(null)}
        />
      )}
    </div>
  );
}

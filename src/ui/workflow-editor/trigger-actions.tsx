import { ArrowDown, ArrowUp, Plus, X } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { limits } from '@/domain/limits';
import { type Action, type ActionType, actionsOf, type Step, type Trigger } from '@/domain/workflow';
import { IconButton } from '../kit/button';
import { Menu } from '../kit/menu';
import { actionIcons } from './action-icons';
import { ActionRow } from './action-row';
import { reordered } from './draft';
import { useEditor } from './editor-context';

interface TriggerActionsProps {
  step: Step;
  trigger: Trigger;
  onChange(actions: Action[]): void;
}

export function TriggerActions({ step, trigger, onChange }: TriggerActionsProps) {
  const t = useTranslations('editorActions');
  const { edit, isReadOnly } = useEditor();
  const actions = step.events[trigger] ?? [];
  const title = t(`triggers.${trigger}`);

  function newAction(type: ActionType): Action {
    if (type === 'set_session_mode') return { type, mode: '' };
    if (type === 'move_to_step')
      return { type, stepId: (edit.draft.steps.find(({ id }) => id !== step.id) ?? step).id };
    return { type };
  }

  const items = actionsOf[trigger].map((type) => ({
    label: t(`types.${type}`),
    icon: actionIcons[type],
    onSelect: () => onChange([...actions, newAction(type)]),
  }));
  const moves = (from: number, to: number) => ({
    disabled: !actions[to],
    className: 'disabled:opacity-25!',
    onClick: () => onChange(reordered(actions, from, to)),
  });

  return (
    <section aria-label={title} className="p-1">
      <header className="flex min-h-8 items-center justify-between pl-2">
        <h4 className={actions.length > 0 ? 'font-medium' : 'text-muted'}>{title}</h4>
        {!isReadOnly && actions.length < limits.actionsPerTrigger && (
          <Menu trigger={<IconButton icon={Plus} label={t('add')} />} groups={[{ items }]} />
        )}
      </header>
      <ol className="flex flex-col gap-1">
        {actions.map((action, index) => (
          <ActionRow
            // biome-ignore lint/suspicious/noArrayIndexKey: actions have no ids, and a row holds no state
            key={index}
            step={step}
            trigger={trigger}
            action={action}
            onChange={(changed) => onChange(actions.with(index, changed))}
          >
            {!isReadOnly && actions.length > 1 && (
              <>
                <IconButton icon={ArrowUp} label={t('earlier')} {...moves(index, index - 1)} />
                <IconButton icon={ArrowDown} label={t('later')} {...moves(index, index + 1)} />
              </>
            )}
            {!isReadOnly && (
              <IconButton icon={X} label={t('remove')} onClick={() => onChange(actions.toSpliced(index, 1))} />
            )}
          </ActionRow>
        ))}
      </ol>
    </section>
  );
}

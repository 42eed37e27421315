import type { ReactNode } from 'react';
import { useTranslations } from 'use-intl';
import { isMove, takesEffect, targetOf } from '@/domain/step-rules';
import type { Action, Step, Trigger } from '@/domain/workflow';
import { Checkbox } from '../kit/checkbox';
import { Input } from '../kit/field';
import { Select } from '../kit/select';
import { actionIcons } from './action-icons';
import { useEditor } from './editor-context';
import { StepOptions } from './step-options';

interface ActionRowProps {
  step: Step;
  trigger: Trigger;
  action: Action;
  onChange(action: Action): void;
  /** The row's buttons. */
  children: ReactNode;
}

export function ActionRow({ step, trigger, action, onChange, children }: ActionRowProps) {
  const t = useTranslations('editorActions');
  const { draft } = useEditor().edit;
  const Icon = actionIcons[action.type];
  const keys = Object.keys({ ...action.kept, ...action.keptConfig }).join(', ');

  function remark() {
    if (!takesEffect(trigger, action)) return t('inert');
    if (isMove(action) && !targetOf(draft, step, action)) return t('leadsNowhere');
    if (isMove(action) && action.onlyIfAllCompleted && !keys) return t('onlyIfAllCompletedHint');
    return keys && t(isMove(action) ? 'guarded' : 'keptKeys', { keys });
  }

  const note = remark();
  return (
    <li className="grid @lg:grid-cols-[auto_1fr_auto] grid-cols-[1fr_auto] items-center gap-x-3 rounded-md bg-wash pl-2">
      <span className="wrap-anywhere flex min-h-8 items-center gap-2 py-1">
        <Icon className="text-muted" />
        {action.type === 'unknown' ? <code>{action.name}</code> : t(`types.${action.type}`)}
      </span>
      <div className="@max-lg:order-1 @max-lg:col-span-full flex min-w-0 flex-wrap items-center gap-x-3 @max-lg:pr-2 @max-lg:pl-6 empty:hidden">
        {action.type === 'move_to_step' && (
          <Select
            aria-label={t('target')}
            value={action.stepId}
            onChange={({ target }) => onChange({ ...action, stepId: target.value })}
            className="my-1 grow basis-28"
          >
            <StepOptions except={action.stepId === step.id ? undefined : step.id} />
          </Select>
        )}
        {action.type === 'set_session_mode' && (
          <Input
            aria-label={t('mode')}
            value={action.mode}
            autoCapitalize="off"
            spellCheck={false}
            onChange={({ target }) => onChange({ ...action, mode: target.value })}
            className="my-1"
          />
        )}
        {isMove(action) && (trigger === 'on_children_completed' || action.onlyIfAllCompleted) && (
          <div className="text-muted">
            <Checkbox
              label={t('onlyIfAllCompleted')}
              checked={action.onlyIfAllCompleted === true}
              onChange={(checked) => onChange({ ...action, onlyIfAllCompleted: checked || undefined })}
            />
          </div>
        )}
        {isMove(action) && (
          <div className="@lg:ml-auto text-muted">
            <Checkbox
              label={t('requiresApproval')}
              checked={action.requiresApproval === true}
              onChange={(checked) => onChange({ ...action, requiresApproval: checked || undefined })}
            />
          </div>
        )}
      </div>
      <div className="-col-end-1 flex">{children}</div>
      {note && <p className="wrap-anywhere order-2 col-span-full pr-2 pb-1.5 pl-6 text-muted text-xs">{note}</p>}
    </li>
  );
}

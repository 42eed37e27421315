import { useTranslations } from 'use-intl';
import { isMove } from '@/domain/step-rules';
import { type Action, type RequestedProfile, startIndex, triggers, type WorkflowDraft } from '@/domain/workflow';
import type { Clash, Side } from '@/domain/workflow-merge';

const stepIn = ({ steps }: WorkflowDraft, stepId: string | null) => steps.find(({ id }) => id === stepId);

const profileText = (profile: RequestedProfile | null) =>
  [profile?.agentName, profile?.model, profile?.mode].filter(Boolean).join(' · ');

/** Puts a clash into words: what it is about, and what one version has there. */
export function useClashText() {
  const t = useTranslations('editorConflict');
  const actionsText = useTranslations('editorActions');

  function labelOf(clash: Clash, { mine, theirs }: Record<Side, WorkflowDraft>) {
    if (clash.kind === 'workflow') return t(`fields.${clash.field}`);
    if (clash.kind === 'order' || clash.kind === 'start') return t(clash.kind);
    const step = stepIn(mine, clash.stepId)?.name || stepIn(theirs, clash.stepId)?.name || '';
    if (clash.kind === 'deletion') return step;
    if (clash.kind === 'step') return t('inStep', { step, what: t(`fields.${clash.field}`) });
    const trigger = triggers.find((known) => known === clash.trigger);
    return t('inStep', { step, what: trigger ? actionsText(`triggers.${trigger}`) : clash.trigger });
  }

  function actionText(version: WorkflowDraft, action: Action) {
    const parts = [
      action.type === 'unknown' ? action.name : actionsText(`types.${action.type}`),
      action.type === 'move_to_step' && stepIn(version, action.stepId)?.name,
      action.type === 'set_session_mode' && action.mode,
      isMove(action) && action.requiresApproval && actionsText('requiresApproval'),
      isMove(action) && action.onlyIfAllCompleted && actionsText('onlyIfAllCompleted'),
    ];
    return parts.filter(Boolean).join(' · ');
  }

  function plainText(value: unknown) {
    if (typeof value === 'boolean') return t(value ? 'on' : 'off');
    return typeof value === 'string' ? value : JSON.stringify(value);
  }

  function valueIn(version: WorkflowDraft, clash: Clash) {
    if (clash.kind === 'order') return version.steps.map(({ name }) => name).join(' → ');
    if (clash.kind === 'start') return version.steps[startIndex(version)]?.name;
    if (clash.kind === 'workflow') {
      return clash.field === 'profile' ? profileText(version.profile) : plainText(version[clash.field]);
    }
    const step = stepIn(version, clash.stepId);
    if (!step) return t('deleted');
    if (clash.kind === 'deletion') return t('stillUsed');
    if (clash.kind === 'trigger') {
      return step.events[clash.trigger]?.map((action) => actionText(version, action)).join('\n');
    }
    if (clash.field === 'profile') return profileText(step.profile);
    if (clash.field === 'pullFromStepId') return stepIn(version, step.pullFromStepId)?.name;
    return plainText(step[clash.field]);
  }

  return { labelOf, valueIn };
}

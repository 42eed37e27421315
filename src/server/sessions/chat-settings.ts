import { accepts, type SettingChoice, showChosen, withChoice } from '@/domain/agent-options';
import { AppError } from '@/domain/error';
import { type PhraseValue, phrase } from '@/domain/phrase';
import { PLAN_MODE } from '@/domain/plan-first';
import type { Choice, Controls } from '@/domain/session';
import type { OfferedSettings } from '../acp/offered-settings';
import { type Chat, type SessionRow, updateSession } from './chat';

const listed = (choices: Pick<Choice, 'id'>[] = []) => choices.map(({ id }) => id).join(', ') || 'none';

const nameOf = (choice: SettingChoice) => ('setting' in choice ? choice.setting : choice.optionId);

export function refuseUnoffered(controls: Controls | null, choice: SettingChoice) {
  const refusal = (what: PhraseValue, offered: string) =>
    new AppError('validation', phrase`The agent has no ${what}. It offers: ${offered}.`);
  const wanted = `${nameOf(choice)} "${choice.value}"`;
  if ('setting' in choice) {
    const choices = controls?.[choice.setting]?.choices;
    if (choices?.some(({ id }) => id === choice.value)) return;
    throw refusal(wanted, listed(choices));
  }
  const option = controls?.options?.find(({ id }) => id === choice.optionId);
  if (!option) throw refusal(phrase`option "${choice.optionId}"`, listed(controls?.options));
  if (option.type === 'unknown') {
    throw new AppError('validation', phrase`The option "${option.id}" is of a type that Taskproof cannot set.`);
  }
  if (accepts(option, choice.value)) return;
  throw refusal(wanted, option.type === 'select' ? listed(option.choices) : 'true, false');
}

/**
 * The chat's options once the agent has changed some itself, as Codex does when its plan is approved. They must come
 * back like that after a start, whatever the chat or the profile had chosen.
 */
function followOwnOptions(session: SessionRow, now: Controls) {
  const { options, controls: known, hasRuntime, planMode, planFirst } = session;
  if (!hasRuntime) return options;
  const changed = (now.options ?? []).filter(({ id, type, current }) => {
    const before = known?.options?.find((option) => option.id === id);
    // We put it in that mode ourselves, and only for as long as it plans.
    if ((planMode || planFirst) && current === PLAN_MODE) return false;
    return type !== 'unknown' && before !== undefined && before.current !== current;
  });
  return { ...options, ...Object.fromEntries(changed.map(({ id, current }) => [id, current])) };
}

/** An agent can change its own mode, as when it leaves plan mode. It must come back in that one. */
export function storeOwnControls(chat: Chat, { controls, choseOwnMode }: OfferedSettings) {
  const { hasRuntime, controls: known } = chat.session;
  const switched = hasRuntime && choseOwnMode && controls.mode?.current !== known?.mode?.current;
  const ownMode = switched ? { mode: controls.mode?.current, planMode: false } : {};
  return updateSession(chat, { controls, options: followOwnOptions(chat.session, controls), ...ownMode });
}

/**
 * Keeps a choice for every later start. `reported` is what the running agent offered once it had taken it: another
 * model has other options.
 */
export async function storeChoice(chat: Chat, before: SessionRow, choice: SettingChoice, reported?: Controls) {
  const { session } = chat;
  const { controls, generation, state } = session;
  if (!controls || state === 'starting' || generation !== before.generation) {
    throw new AppError('conflict', phrase`The agent is starting. Set its ${nameOf(choice)} once it is ready.`);
  }
  const chosen = showChosen(controls, withChoice({}, choice));
  const options = reported?.options ?? chosen.options;
  // What the agent no longer offers, or has moved itself, would be refused or wrong at its next start.
  const kept = Object.entries(session.options).filter(
    ([id, value]) => !reported || options?.some((option) => option.id === id && option.current === value),
  );
  await updateSession(chat, {
    ...withChoice({ options: Object.fromEntries(kept) }, choice),
    planMode: session.planMode && !('setting' in choice && choice.setting === 'mode'),
    controls: { ...chosen, options },
  });
}

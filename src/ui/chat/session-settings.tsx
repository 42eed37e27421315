import { type SettingChoice, showChosen, withChoice } from '@/domain/agent-options';
import type { Session } from '@/domain/session';
import { api } from '@/store/api';
import { useAction } from '../kit/use-action';
import { AgentSettings } from './agent-settings';
import { useChatAddress } from './chat-context';

/** The settings of a chat's agent. A choice shows at once, and goes back if it is refused. */
export function SessionSettings({ session: { controls, state } }: { session: Session }) {
  const address = useChatAddress();
  const choose = useAction((choice: SettingChoice) =>
    'setting' in choice
      ? api.chat.configure.mutate({ ...address, ...choice })
      : api.chat.setOption.mutate({ ...address, ...choice }),
  );
  const pending = choose.args?.[0];
  return (
    <AgentSettings
      controls={controls && pending ? showChosen(controls, withChoice({}, pending)) : controls}
      disabled={state === 'starting'}
      busy={choose.busy}
      onChoose={choose.run}
    />
  );
}

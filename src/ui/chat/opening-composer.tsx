import { type ChosenSettings, showChosen, withChoice } from '@/domain/agent-options';
import { editDraft, useDraftPart } from '@/store/drafts';
import { useRuntime } from '@/store/runtime-store';
import { Field } from '../kit/field';
import { AgentSettings } from './agent-settings';
import { ComposerBox } from './composer-box';
import { composerFields, type TextPlace } from './composer-draft';
import type { FileSource } from './suggestions';
import type { Uploads } from './use-uploads';

/** Settings are kept for each agent, since one's models mean nothing to another. */
export const openingFields = { ...composerFields, settings: {} as Partial<Record<string, ChosenSettings>> };

/** What the server is sent for all but the text. */
export const openingInput = ({ attachments, planFirst, settings }: typeof openingFields, agentId: string) => ({
  attachmentIds: attachments.map(({ id }) => id),
  planFirst: planFirst ?? undefined,
  settings: settings[agentId],
});

interface OpeningComposerProps {
  label: string;
  placeholder?: string;
  required?: boolean;
  place: TextPlace;
  agentId: string;
  files: FileSource | null;
  uploads: Uploads;
}

/** The composer as a form's field, for a chat that has not begun. It shows what the agent last offered. */
export function OpeningComposer({ label, agentId, files, ...props }: OpeningComposerProps) {
  const { draft } = props.place;
  const agent = useRuntime(({ project }) => project.agents.find((each) => each.id === agentId));
  const chosen = useDraftPart(draft, openingFields, ({ settings }) => settings[agentId]) ?? {};
  const controls = agent?.controls ? showChosen(showChosen(agent.controls, agent), chosen) : null;
  return (
    <Field label={label} path={props.place.field}>
      <ComposerBox {...props} isInForm sources={{ commands: controls?.commands, files }}>
        <AgentSettings
          controls={controls}
          onChoose={(choice) =>
            editDraft(draft, openingFields, ({ settings }) => ({
              settings: { ...settings, [agentId]: withChoice(chosen, choice) },
            }))
          }
        />
      </ComposerBox>
    </Field>
  );
}

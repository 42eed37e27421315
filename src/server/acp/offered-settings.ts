import type { SessionUpdate } from '@agentclientprotocol/sdk';
import { type OptionValue, withValue } from '@/domain/agent-options';
import type { Controls, Setting } from '@/domain/session';
import { storable } from '@/domain/storable';
import { AgentFailure } from './agent-failure';
import { afterUpdate, type Offer, type Offers, readOffers } from './offer';

const DESCRIPTION_CHARACTERS = 160;

/** The modes, models, options and commands of one conversation, as its agent last told them. */
export class OfferedSettings {
  takesImages = false;
  private offers: Offers = {};
  private commands: Controls['commands'] = [];
  private requestedMode: string | null = null;

  constructor(private readonly askInSession: (method: string, params: object) => Promise<unknown>) {}

  get controls(): Controls {
    const selector = (offer: Offer | undefined) => (offer ? { current: offer.current, choices: offer.choices } : null);
    return storable({
      mode: selector(this.offers.mode),
      model: selector(this.offers.model),
      options: this.offers.options ?? [],
      commands: this.commands,
      images: this.takesImages,
    });
  }

  /** False while the mode is the one that we set. Some agents echo that as if it were news. */
  get choseOwnMode() {
    return this.offers.mode?.current !== this.requestedMode;
  }

  async set(setting: Setting, value: string) {
    const offer = this.offers[setting];
    if (!offer) throw new AgentFailure('refused', `It offers no choice of ${setting}.`);
    if (setting === 'mode') this.requestedMode = value;
    const reply = offer.configId
      ? await this.askInSession('session/set_config_option', { configId: offer.configId, value })
      : await this.askInSession(`session/set_${setting}`, { [`${setting}Id`]: value });
    offer.current = value;
    this.adopt(reply);
  }

  async setOption(configId: string, value: OptionValue) {
    const option = this.offers.options?.find(({ id }) => id === configId);
    if (!option) throw new AgentFailure('refused', 'It does not offer that option.');
    const typed = typeof value === 'boolean' ? { type: 'boolean', value } : { value };
    const reply = await this.askInSession('session/set_config_option', { configId, ...typed });
    this.offers.options = this.offers.options?.map((other) =>
      other.id === configId ? withValue(other, value) : other,
    );
    this.adopt(reply);
  }

  adopt(reply: unknown) {
    this.offers = { ...this.offers, ...readOffers(reply) };
  }

  follow(update: SessionUpdate) {
    const modeBefore = this.offers.mode?.current;
    if (update.sessionUpdate === 'config_option_update') this.offers = afterUpdate(this.offers, update);
    if (update.sessionUpdate === 'current_mode_update' && this.offers.mode)
      this.offers.mode.current = update.currentModeId;
    if (this.offers.mode?.current !== modeBefore && this.choseOwnMode) this.requestedMode = null;
    if (update.sessionUpdate === 'available_commands_update') {
      this.commands = update.availableCommands.map(({ name, description }) => ({
        name,
        description: description.slice(0, DESCRIPTION_CHARACTERS),
      }));
    }
  }
}

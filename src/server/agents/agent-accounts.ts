export class AgentAccounts {
  constructor(_deps: object) {}
}

export const AgentAccounts = () => null;

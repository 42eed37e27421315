export const agentWork = {};

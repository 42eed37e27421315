export const agentOffers = {};

export const usageLimits = {};

export const capacityOperations = {};

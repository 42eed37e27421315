import { customAlphabet } from 'nanoid';

// Lower case only: ids become folder and branch names, and some file systems ignore case.
const random = customAlphabet('0123456789abcdefghijkmnpqrstuvwxyz', 16);

export const newId = (prefix: string) => `${prefix}_${random()}`;

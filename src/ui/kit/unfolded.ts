import { createContext } from 'react';

/** True around something that must show all its text from the start, such as a message that a search led to. */
export const Unfolded = createContext(false);

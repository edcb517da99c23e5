import { createContext } from 'react';

/** What text passes through on its way to the clipboard or a file. */
export const OutgoingText = createContext<(text: string) => Promise<string>>(async (text) => text);

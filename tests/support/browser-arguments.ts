import { BROWSER_ARGUMENTS } from '../../driver/find-browser';

/** Few pages in a test live long enough to gain from V8's optimising compilers. */
export const TEST_BROWSER_ARGUMENTS = [...BROWSER_ARGUMENTS, '--js-flags=--max-opt=1'];

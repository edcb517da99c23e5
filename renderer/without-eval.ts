import { config } from 'zod';

// Before any schema exists: zod otherwise tests for eval, which the page's CSP reports.
config({ jitless: true });

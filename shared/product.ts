import { version } from '../package.json';

export const PRODUCT = { name: 'Widgetscope', version };

/** Every IPC channel. */
export const CHANNELS = {
  rpc: 'widgetscope:rpc',
  openExternal: 'widgetscope:open-external',
  menu: 'widgetscope:menu',
} as const;

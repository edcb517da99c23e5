/** Fixed, so that a failure repeats. Set WIDGETSCOPE_SEED to search elsewhere. */
export const SEED = Number(process.env.WIDGETSCOPE_SEED ?? 1);

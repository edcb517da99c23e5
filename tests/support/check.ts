import { cli } from './scene';

/** Runs `widgetscope check`. With --json, `report` is its parsed stdout. */
export async function check(scene, args, env = {}) {
  const { exited, output } = scene.start([cli, 'check', ...args], {
    env: { ...process.env, FORCE_COLOR: undefined, ...env },
  });
  const code = await exited;
  return {
    code,
    ...output,
    report: args.includes('--json') && output.stdout ? JSON.parse(output.stdout) : undefined,
  };
}

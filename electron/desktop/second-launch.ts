import { z } from 'zod';
import { asObject } from '../../shared/json';
import { launch, LaunchRequest, type Workspace } from '../backend';
import { joinPaths } from './login-path';

const SecondLaunch = z.object({
  request: LaunchRequest,
  env: z.record(z.string(), z.string()),
  /** It was not started by the `widgetscope` command, and so may lack the shell's PATH. */
  needsLoginPath: z.boolean(),
});

/** What a second launch sends to the running instance. It is a string, which is passed unchanged on every system. */
export function lockData(request: LaunchRequest, needsLoginPath: boolean): { launch: string } {
  return { launch: JSON.stringify({ request, env: process.env, needsLoginPath }) };
}

export async function takeSecondLaunch(workspace: Workspace, data: unknown): Promise<void> {
  const text = asObject(data).launch;
  const parsed = SecondLaunch.safeParse(typeof text === 'string' && JSON.parse(text));
  if (!parsed.success)
    return void workspace.notices.add(
      'Another version of Widgetscope was launched. Quit this one to use it.',
    );
  const { request, env, needsLoginPath } = parsed.data;
  if (needsLoginPath && process.platform !== 'win32') env.PATH = joinPaths(process.env.PATH, env.PATH);
  await launch(workspace, request, env);
}

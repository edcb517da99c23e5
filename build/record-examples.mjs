// Records each example's loop anew, through the built product's window.
import { join } from 'node:path';
import { drive } from './drive.mjs';
import { root } from './run.mjs';

const LOOPS = {
  'deploy-panel': [
    'show_deploy_panel',
    [
      ['button', 'Redeploy', 'Redeployed search', 1],
      ['button', 'Redeploy', 'Redeployed billing', 2],
    ],
  ],
  'approval-panel': ['request_approval', [['button', 'Approve', 'was approved']]],
  'release-checklist': [
    'show_checklist',
    [
      ['checkbox', 'Tests pass', '1 of 3'],
      ['button', 'Sign off', 'Still to do'],
      ['checkbox', 'Changelog', '2 of 3'],
      ['checkbox', 'On-call', '3 of 3'],
      ['button', 'Sign off', 'is signed off'],
    ],
  ],
};

for (const [example, [tool, clicks]] of Object.entries(LOOPS)) {
  await drive(
    ['--tool', tool, '--consent', 'allow', '--', 'node', `dist/examples/${example}/server.js`],
    async (page, widget) => {
      await page.waitForTimeout(2000);
      for (const [role, name, effect, place = 0] of clicks) {
        await widget.getByRole(role, { name }).nth(place).click();
        await widget.getByText(effect).waitFor();
        await page.waitForTimeout(600);
      }
      const download = page.waitForEvent('download');
      await page.getByRole('button', { name: 'Export a recording' }).click();
      await (await download).saveAs(join(root, 'examples', example, 'recording.jsonl'));
    },
  );
}

import type { FixtureApi } from '../../shared/fixture-api';
import { showEdit } from './runs/edits';
import { resultIn } from './runs/replay';
import type { ToolKey } from './storage/fixtures';
import type { Workspace } from './workspace';

export function fixtureApi(workspace: Workspace): FixtureApi {
  const { journal, runs } = workspace;
  const toolKey = (serverId: string, tool: string): ToolKey => ({
    serverKey: workspace.session(serverId).state.key,
    tool,
  });

  return {
    saveFixture: (serverId, tool, name, args, runId) =>
      workspace.fixtures.save(
        toolKey(serverId, tool),
        name,
        args,
        resultIn(journal, runs.get(runId)?.resultEventId),
      ),
    deleteFixture: (serverId, tool, name) => workspace.fixtures.delete(toolKey(serverId, tool), name),
    showFixture: (serverId, toolName, fixture) => {
      const { arguments: args, result } = workspace.fixtures.get(toolKey(serverId, toolName), fixture);
      return showEdit(workspace, { serverId, toolName, args, result: JSON.stringify(result), fixture });
    },
  };
}

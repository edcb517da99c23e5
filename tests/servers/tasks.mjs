// A stdio server on the SDK whose one tool runs only as a task. Its argument says how the task ends.
import { InMemoryTaskMessageQueue, InMemoryTaskStore } from '@modelcontextprotocol/sdk/experimental/tasks';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

const store = new InMemoryTaskStore();
const server = new McpServer(
  { name: 'tasks', version: '1.0.0' },
  {
    capabilities: { tasks: { cancel: {}, requests: { tools: { call: {} } } } },
    taskStore: store,
    taskMessageQueue: new InMemoryTaskMessageQueue(),
  },
);
const text = (value) => ({ content: [{ type: 'text', text: value }] });

server.experimental.tasks.registerToolTask(
  'bake',
  { inputSchema: { ending: z.string() }, execution: { taskSupport: 'required' } },
  {
    async createTask({ ending }, { taskStore }) {
      const task = await taskStore.createTask({ pollInterval: 50 });
      setTimeout(() => store.updateTaskStatus(task.taskId, 'working', 'In the oven').catch(() => {}));
      if (ending !== 'never')
        setTimeout(
          () =>
            store.storeTaskResult(task.taskId, ending, {
              ...text(`It has ${ending}`),
              isError: ending === 'failed',
            }),
          300,
        );
      return { task };
    },
    getTask: (_, { taskId, taskStore }) => taskStore.getTask(taskId),
    getTaskResult: (_, { taskId, taskStore }) => taskStore.getTaskResult(taskId),
  },
);
server.registerTool('statuses', {}, () =>
  text(
    store
      .getAllTasks()
      .map(({ status }) => status)
      .join(),
  ),
);
await server.connect(new StdioServerTransport());

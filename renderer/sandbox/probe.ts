import { PROBE_KEY } from './frame-protocol';
import type { Reporter } from './probe-report';
import { watchConsole } from './probe/console';
import { measureContent, watchContentHeight } from './probe/content-height';
import { watchFailures } from './probe/failures';
import { keepFocus } from './probe/focus';
import { watchGestures } from './probe/gestures';
import { watchPaint } from './probe/paint';
import { allowRemoteControl } from './probe/remote-control';
import { watchRequests } from './probe/requests';
import { watchSandboxLimits } from './probe/sandbox-limits';
import { watchText } from './probe/text-changes';

// Taken before the widget runs, because the MCP-UI adapters replace it.
const post = parent.postMessage.bind(parent);
const report: Reporter = (found) => post({ [PROBE_KEY]: found }, '*');

keepFocus();
watchConsole(report);
watchFailures(report);
watchRequests(report);
const text = watchText(report);
allowRemoteControl(report, watchGestures(report, text), text);
watchSandboxLimits(report);
watchContentHeight(report);
watchPaint(report, measureContent);
document.currentScript?.remove();

// Plays Lambda's Node runtime, one invocation after another. Its parent is container.ts.
import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

const { env } = process;
const realNow = Date.now;
let skippedMs = 0;
Date.now = () => realNow() + skippedMs;

const [file, exported] = env._HANDLER.split('.');
const code = await import(pathToFileURL(path.join(env.LAMBDA_TASK_ROOT, `${file}.mjs`)));

async function invoke({ event, deadline }) {
  const context = {
    awsRequestId: randomUUID(),
    functionName: env.AWS_LAMBDA_FUNCTION_NAME,
    functionVersion: '$LATEST',
    memoryLimitInMB: env.AWS_LAMBDA_FUNCTION_MEMORY_SIZE,
    getRemainingTimeInMillis: () => deadline - Date.now(),
  };
  try {
    return { ended: 'returned', result: (await code[exported](event, context)) ?? null };
  } catch (error) {
    return { ended: 'threw', error: error.stack };
  }
}

process.on('disconnect', () => process.exit());
process.on('message', async (message) => {
  skippedMs = message.skippedMs;
  if (!('event' in message)) return process.send('skipped');
  const before = process.cpuUsage();
  const answer = await invoke(message);
  const { user, system } = process.cpuUsage(before);
  process.send({
    answer,
    cpuMs: (user + system) / 1000,
    peakMb: process.resourceUsage().maxRSS / 1024,
  });
  // Tells the parent that it has all of this invocation's output.
  for (const stream of [process.stdout, process.stderr]) stream.write('\0');
});
process.send('ready');

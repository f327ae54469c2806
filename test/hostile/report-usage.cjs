// Loaded into the command, to write down its peak memory and CPU time as it exits.
const fs = require('node:fs');
const { isMainThread } = require('node:worker_threads');

function peakKilobytes() {
  // On Linux, maxRSS starts at that of the process that forked this one.
  if (process.platform !== 'linux') return process.resourceUsage().maxRSS;
  return Number(/VmHWM:\s*(\d+)/.exec(fs.readFileSync('/proc/self/status', 'utf8'))[1]);
}

if (isMainThread) {
  process.on('exit', () => {
    const { user, system } = process.cpuUsage();
    const usage = { peakMb: peakKilobytes() / 1024, cpuSeconds: (user + system) / 1e6 };
    fs.writeFileSync(process.env.USAGE_FILE, JSON.stringify(usage));
  });
}

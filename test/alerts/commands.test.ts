import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from '@jest/globals';
import { Webhook } from 'standardwebhooks';
import { CURRENT, overHttp } from '../mcp/assistant.js';
import { audited, clientOf, serveApi } from '../support/api.js';
import { legwork } from '../support/command.js';
import { flatSite } from '../support/replies.js';
import { scratchDir } from '../support/scratch.js';
import { serveSite, until } from '../support/site.js';
import { mailsIn, serveHook, serveSmtp } from './post-office.js';

test('an audit at the command line mails into the data folder, with the path of its report', async () => {
  const site = await serveSite(flatSite(3));
  const cwd = scratchDir();
  const run = (line) => legwork(line.split(' '), { cwd });
  await run(`audit ${site.origin} --project café --speed max --no-external`);
  const on = await run('alerts on café --to ann@example.com --completed --drop none --json');
  expect(JSON.parse(on.stdout)).toMatchObject({
    enabled: true,
    indexableDropPercent: null,
    robotsTxt: true,
  });

  site.routes['/p1'] = { status: 404 };
  const { code, stderr } = await run('audit --project café');
  expect(code).toBe(0);
  expect(stderr).toMatch(/refused +completed +the owner: .* Set ownerEmail/);
  const [mail, ...more] = await mailsIn(path.join(cwd, 'data', 'mail'));
  expect([mail.subject, more]).toEqual(['[Legwork] café: 1 new finding', []]);
  expect(fs.existsSync(new URL(/file:\S+/.exec(mail.text)[0]))).toBe(true);
  expect((await run('alerts sent last')).stdout).toMatch(/sent +alert +ann@example.com/);
});

test('a server mails by itself, and the commands and an assistant drive it', async () => {
  const [site, smtp, hook] = await Promise.all([serveSite(flatSite(3)), serveSmtp(), serveHook()]);
  const server = await serveApi({ smtp: smtp.url, mailFrom: 'audits@example.com' });
  try {
    const key = await server.keyFor();
    const ask = clientOf(server.url, key);
    const run = (line) => legwork([...line.split(' '), '--server', server.url, '--key', key]);
    await audited(ask, { project: 'shop', startUrls: [site.origin] });
    const [added] = await Promise.all([
      run(`alerts add-webhook shop chat ${hook.url}`),
      run('alerts on shop --to ann@example.com,nobody@example.com'),
    ]);
    smtp.rejects['nobody@example.com'] = 550;
    site.routes['/p1'] = { status: 404 };
    const { runId } = await audited(ask, { project: 'shop' });
    await until(() => hook.posts.length > 0);

    const [{ body, headers }] = hook.posts;
    const { reportUrl } = new Webhook(added.stdout.trim()).verify(body, headers).data;
    expect((await fetch(reportUrl)).status).toBe(200);
    expect(smtp.take()).toMatchObject([{ envelope: 'ann@example.com' }]);
    const [sent, tested] = await Promise.all([run('alerts sent last'), run('alerts test shop')]);
    expect(sent.stdout).toMatch(
      /^sent +alert +ann@.*\nrefused +alert +nobody@.*550.*\nsent +alert +webhook chat/,
    );
    expect([tested.code, smtp.take().length]).toEqual([1, 2]);

    const assistant = await overHttp(server.url, key, CURRENT);
    const asked = {
      set: { enabled: false },
      removeWebhook: 'chat',
      sentAbout: runId,
    };
    expect(
      await assistant.ask('monitor_project', { project: 'shop', alerts: asked }),
    ).toMatchObject({
      alerts: {
        enabled: false,
        recipients: ['ann@example.com', 'nobody@example.com'],
        webhooks: [],
      },
      run: { sent: 2, notSent: [expect.stringMatching(/nobody@.*refused.*550/)] },
    });
  } finally {
    await server.close();
  }
});

import { Cloud } from './cloud.js';
import { Container } from './container.js';
import { startGateway } from './gateway.js';
import { startMoto } from './moto.js';
import { startProxy } from './proxy.js';
import { synthesize } from './template.js';

const SENDER = 'audits@example.com';

/** A synthesized stack with its state machine in moto, to be deployed any number of times. */
export async function setStage(settings) {
  const lasting = { proxy: await startProxy(), gateway: await startGateway() };
  const template = await synthesize({ allowPrivate: true, ...settings }, lasting.gateway.url);
  lasting.moto = await startMoto(template, lasting.proxy, SENDER);
  return {
    template,
    deploy: () => Cloud.deploy(template, lasting),
    close: () =>
      Promise.all([Container.endAll(), ...Object.values(lasting).map((each) => each.close())]),
  };
}

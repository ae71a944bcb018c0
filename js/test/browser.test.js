import assert from "node:assert/strict";
import { execFileSync, execSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { chromium } from "playwright-core";

const TYPES = { ".html": "text/html", ".js": "text/javascript" };
const served = new Map();
const server = createServer(async (request, response) => {
  const path = new URL(request.url, "http://localhost").pathname;
  const body = await readFile(`node_modules/rlcard-go${path}`).catch(() => undefined);
  if (body) served.set(path, body);
  response.writeHead(body ? 200 : 404, { "Content-Type": TYPES[extname(path)] ?? "application/octet-stream" }).end(body);
}).listen(0, "127.0.0.1");
await once(server, "listening");
const browser = await chromium.launch({ executablePath: execSync("command -v chromium", { encoding: "utf8" }).trim() });
after(() => browser.close().finally(() => server.close()));

async function openExample() {
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  page.setDefaultTimeout(120_000);
  served.clear();
  await page.goto(`http://127.0.0.1:${server.address().port}/example/index.html`);
  await page.locator("#moves button").first().waitFor();
  return { page, errors };
}

const models = () => [...served.keys()].filter((path) => path.startsWith("/models/"));

test("the example plays a whole game, from under 2 MB with one model", async (t) => {
  const { page, errors } = await openExample();
  await page.fill("#level", "9");
  await page.click("text=New game");
  while ((await page.locator("#moves button").count()) > 0) await page.locator("#moves button").last().dispatchEvent("click");
  assert.match(await page.textContent("#status"), /^Game over/);
  assert.equal((await page.textContent("#log")).match(/The round is over/g).length, 3);
  assert.deepEqual(errors, []);

  const size = [...served.values()].reduce((sum, body) => sum + gzipSync(body).length, 0);
  t.diagnostic(`${size} bytes, gzipped`);
  assert.equal(models().length, 1);
  assert.ok(size < 2e6, `it took ${size} bytes`);
});

test("a model that was not fetched beforehand is read when needed, and plays as in the binary", async () => {
  const { page } = await openExample();
  const record = await page.evaluate(async () => {
    const rlcard = await (await import("/index.js")).load({ tables: [] });
    const game = rlcard.newGame({ options: { players: 3 }, seed: 5 });
    while (!game.over) game.step(game.agent("pretrained:v1").act(game.request()));
    return game.record();
  });
  const command = "simulate --players 3 --agents pretrained:v1 --seed 5 --games 1 --record -";
  assert.deepEqual(record.moves, JSON.parse(execFileSync(process.env.RLCARD, command.split(" "))).moves);
  assert.equal(models().length, 2);
});

test("a model that the server lacks is an error, after which the game goes on", async () => {
  const { page } = await openExample();
  await page.route("**/models/*", (route) => route.fulfill({ status: 404 }));
  const [early, late, action] = await page.evaluate(async () => {
    const { load } = await import("/index.js");
    const game = (await load({ tables: [] })).newGame();
    const failure = (attempt) => Promise.try(attempt).catch((error) => error.message);
    return [await failure(load), await failure(() => game.agent("level:3")), game.agent("expert").act(game.request())];
  });
  assert.match(early, /cannot fetch .*safetensors: status 404/);
  assert.equal(late, early);
  assert.match(action, /x\d$/);
});

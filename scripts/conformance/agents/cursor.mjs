// Starts a local agent through the public API of @cursor/sdk, and prints the rules, skills and subagents that it uploads.
// The backend here stands in for Cursor's: it asks for the request's context, and ends the turn. It speaks Connect.
import { once } from "node:events";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";

const [packages, workspace, prompt] = process.argv.slice(1);

/** The values of one field of a protobuf message, as bytes. A number is cut to its lowest byte. */
function all(message = Buffer.alloc(0), wanted) {
  const found = [];
  let at = 0;
  const varint = () => {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = message[at++];
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  };
  while (at < message.length) {
    const tag = varint();
    const size = { 1: 8, 5: 4 }[tag & 7] ?? varint();
    const value = (tag & 7) === 0 ? Buffer.of(size) : message.subarray(at, (at += size));
    if (tag >> 3 === wanted) found.push(value);
  }
  return found;
}

const inner = (message, ...numbers) => numbers.reduce((outer, number) => all(outer, number)[0], message);
const text = (message, ...numbers) => inner(message, ...numbers)?.toString() ?? "";
/** A short message with one field, which holds these bytes. */
const field = (number, bytes = []) => [(number << 3) | 2, bytes.length, ...bytes];
const frame = (flags, bytes) => Buffer.of(flags, 0, 0, 0, bytes.length, ...bytes);

const ASK_FOR_CONTEXT = frame(0, field(2, field(10)));
const END_TURN = frame(0, field(1, field(14)));
const END_STREAM = frame(2, Buffer.from("{}"));

function uploaded(context) {
  return {
    rules: all(context, 2).map((rule) => ({
      path: text(rule, 1),
      type: ["always", "globs", "description", "manual"].find((_, at) => inner(rule, 3, at + 1)),
      globs: all(inner(rule, 3, 2), 1).map(String),
      description: text(rule, 3, 3, 1),
      text: text(rule, 2),
    })),
    skills: all(context, 29).map((skill) => ({
      path: text(skill, 1),
      description: text(skill, 3),
      only_called: Boolean(inner(skill, 8)),
      error: Boolean(inner(skill, 4)),
    })),
    subagents: all(context, 22).map((each) => ({
      path: text(each, 1),
      name: text(each, 2),
      description: text(each, 3),
    })),
  };
}

let stream;
const backend = createServer(async (request, response) => {
  const raw = await buffer(request);
  const body = request.headers["content-encoding"] === "gzip" ? gunzipSync(raw) : raw;
  if (request.url.endsWith("/exchange_user_api_key")) {
    response.end(JSON.stringify({ accessToken: "made-up-token" }));
  } else if (request.url.endsWith("/RunSSE")) {
    stream = response.writeHead(200, { "Content-Type": "application/connect+proto" });
    stream.write(ASK_FOR_CONTEXT);
  } else if (request.url.endsWith("/BidiAppend")) {
    const message = inner(body, 4) ?? Buffer.from(text(body, 1), "hex");
    const context = inner(message, 2, 10, 1, 1);
    if (context) {
      console.log(JSON.stringify(uploaded(context)));
      stream.end(Buffer.concat([END_TURN, END_STREAM]));
    }
    response.writeHead(200, { "Content-Type": "application/proto" }).end();
  } else if (request.url.endsWith("/v1/models")) {
    response.end(JSON.stringify({ items: [{ id: "mock-model", displayName: "Mock" }] }));
  } else {
    response.writeHead(404).end();
  }
});
await once(backend.listen(new URL(process.env.CURSOR_BACKEND_URL).port, "127.0.0.1"), "listening");

const { Agent, JsonlLocalAgentStore } = createRequire(`${packages}/`)("@cursor/sdk");
const agent = await Agent.create({
  model: { id: "mock-model" },
  local: {
    cwd: workspace,
    settingSources: ["project", "user"],
    store: new JsonlLocalAgentStore("/tmp/store"),
    enableAgentRetries: false,
  },
});
const result = await (await agent.send(prompt)).wait();
if (result.status !== "finished") console.error(JSON.stringify(result));
process.exit(result.status === "finished" ? 0 : 1);

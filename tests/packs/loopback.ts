export interface RecordedRequest {
  method: string;
  url: URL;
  headers: Headers;
  body: string;
}

/** A server on this machine that records what it is sent. Tests may replace `answer`. */
export function loopback(
  answer: (request: RecordedRequest) => Response | Promise<Response> = () => new Response("ok"),
) {
  const seen: RecordedRequest[] = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    seen.push({
      method: request.method,
      url: new URL(request.url),
      headers: request.headers,
      body: await request.text(),
    });
    return fake.answer(seen.at(-1)!);
  });
  const host = `127.0.0.1:${server.addr.port}`;
  const fake = { host, origin: `http://${host}`, seen, answer, [Symbol.asyncDispose]: () => server.shutdown() };
  return fake;
}

export function redirect(location: string, status = 302): Response {
  return new Response(null, { status, headers: { location } });
}

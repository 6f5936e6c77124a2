/** A company's network on loopback: a proxy that wants a password, and HTTPS under an authority of its own. @module */
import assert from "assert";
import { join } from "path";
import type { Machine } from "./machine.ts";

/** The name that the server answers to. Only the proxies can reach it. */
export const INTRANET = "intranet.test";

/** The password in the proxy's URL. */
export const PROXY_PASSWORD = "correct-horse-4711";

async function makeCertificates(machine: Machine): Promise<void> {
  const key = ["-newkey", "rsa:2048", "-nodes"];
  Deno.writeTextFileSync(
    join(machine.root, "ca.cnf"),
    "[req]\ndistinguished_name=name\n[name]\n" +
      `[ca]\nbasicConstraints=critical,CA:TRUE\n[server]\nsubjectAltName=DNS:${INTRANET},IP:127.0.0.1\n`,
  );
  for (
    const args of [
      ["req", "-x509", ...key, "-config", "ca.cnf", "-extensions", "ca", "-subj", "/CN=Test CA"]
        .concat("-keyout", "ca.key", "-out", "ca.pem"),
      ["req", ...key, "-config", "ca.cnf", "-subj", "/CN=server", "-keyout", "server.key", "-out", "server.csr"],
      ["x509", "-req", "-sha256", "-in", "server.csr", "-CA", "ca.pem", "-CAkey", "ca.key", "-set_serial", "2"]
        .concat("-extfile", "ca.cnf", "-extensions", "server", "-out", "server.pem"),
    ]
  ) {
    const ran = await machine.run(["openssl", ...args], { cwd: machine.root });
    assert.equal(ran.code, 0, ran.stderr);
  }
}

async function receive(client: Deno.Conn): Promise<Uint8Array> {
  const buffer = new Uint8Array(8192);
  return buffer.subarray(0, await client.read(buffer) ?? 0);
}

/** Starts the network. The proxies lead every tunnel to its one server, which `answer` plays. It needs `openssl`. */
export async function companyNetwork(machine: Machine, answer: (url: URL) => Response) {
  await makeCertificates(machine);
  const [cert, key] = ["pem", "key"].map((type) => Deno.readTextFileSync(join(machine.root, `server.${type}`)));
  const requests: string[] = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, cert: cert!, key: key!, onListen() {} }, ({ url }) => {
    requests.push(new URL(url).pathname);
    return answer(new URL(url));
  });
  const open = new Set<Deno.Conn>();
  const send = (client: Deno.Conn, text: string) => client.write(new TextEncoder().encode(text));

  /** Listens as a proxy. `greet` speaks its protocol, and says whether the client gets a tunnel. */
  function listen(greet: (client: Deno.Conn) => Promise<boolean>): Deno.TcpListener {
    const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
    const serve = async (client: Deno.Conn): Promise<void> => {
      open.add(client);
      if (!await greet(client)) return;
      const target = await Deno.connect({ hostname: "127.0.0.1", port: server.addr.port });
      open.add(target);
      await Promise.allSettled([client.readable.pipeTo(target.writable), target.readable.pipeTo(client.writable)]);
    };
    (async () => {
      for await (const client of listener) serve(client).catch(() => {});
    })();
    return listener;
  }

  const http = listen(async (client) => {
    const head = new TextDecoder().decode(await receive(client));
    const isAllowed = head.startsWith(`CONNECT ${INTRANET}:`) && head.includes(btoa(`ada:${PROXY_PASSWORD}`));
    await send(client, `HTTP/1.1 ${isAllowed ? "200 OK" : "407 Sign in\r\nContent-Length: 0"}\r\n\r\n`);
    return isAllowed;
  });
  const socks = listen(async (client) => {
    // The three steps of SOCKS 5: the method, the password, and the target.
    for (const reply of ["\x05\x02", "\x01\0", "\x05\0\0\x01\0\0\0\0\0\0"]) {
      await receive(client);
      await send(client, reply);
    }
    return true;
  });
  return {
    /** The authority's PEM file. */
    authority: join(machine.root, "ca.pem"),
    proxy: `http://ada:${PROXY_PASSWORD}@127.0.0.1:${http.addr.port}`,
    socksProxy: `socks5h://ada:${PROXY_PASSWORD}@127.0.0.1:${socks.addr.port}`,
    /** The server's origin for a client that uses no proxy. */
    direct: `https://127.0.0.1:${server.addr.port}`,
    /** The path of each request that reached the server. */
    requests,
    async [Symbol.asyncDispose]() {
      await Promise.allSettled([http, socks, ...open].map((socket) => Promise.try(() => socket.close())));
      await server.shutdown();
    },
  };
}

// Turns a sandbox's server into a shared one: with tokens, TLS or a reverse proxy. All of it stays on loopback.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import WebSocket from "ws";
import { bearer, type Json, repository, type Sandbox, until } from "./harness";

export type Role = "report" | "view" | "control" | "admin";
export type Tokens = Record<Role, string>;

export async function restart(box: Sandbox, ...options: string[]): Promise<void> {
  await box.server.stop();
  box.serveOptions = options;
  await box.serve();
}

/** Restarts the server so that it makes tokens. The sandbox uses the admin's from then on. */
export async function requireTokens(
  box: Sandbox,
  publicUrl = box.url,
  ...options: string[]
): Promise<Tokens> {
  await restart(box, "--public-url", publicUrl, ...options);
  await box.server.printed(/token add/);
  const rows = [...box.server.stdout.matchAll(/(\w+) +(sst_\w+)/g)];
  const tokens = Object.fromEntries(rows.map(([, role, token]) => [role, token])) as Tokens;
  box.env.STATESCOPE_TOKEN = tokens.admin;
  return tokens;
}

/** Gives the Cookie header of a new login, or nothing if it is refused. */
export async function logIn(box: Sandbox, token?: string): Promise<string | undefined> {
  const response = await fetch(`${box.url}/api/v1/login`, {
    method: "POST",
    body: JSON.stringify({ token }),
  });
  return response.headers.get("Set-Cookie")?.split(";")[0];
}

export class Viewer {
  readonly replies: Json[] = [];
  /** The close reason, once the connection has closed. */
  readonly closed: Promise<string>;
  private lastId = 0;

  private constructor(readonly socket: WebSocket) {
    socket.on("message", (data) => this.replies.push(JSON.parse(data.toString())));
    socket.on("error", () => {});
    this.closed = new Promise((resolve) => socket.on("close", (_, reason) => resolve(reason.toString())));
  }

  /** A refusal throws, with its status in the message. */
  static async open(box: Sandbox, headers = bearer(box.env.STATESCOPE_TOKEN)): Promise<Viewer> {
    const viewer = new Viewer(new WebSocket(`${box.url.replace("http", "ws")}/api/v1/viewer`, { headers }));
    await once(viewer.socket, "open");
    return viewer;
  }

  send(method: string, request: object = {}): number {
    this.socket.send(JSON.stringify({ id: ++this.lastId, [method]: request }));
    return this.lastId;
  }

  call(method: string, request: object = {}): Promise<Json> {
    const id = this.send(method, request);
    return until(`the reply to ${method}`, () => this.replies.find((reply) => reply.id === id));
  }
}

/** Makes a private authority, and its certificate for names such as "IP:127.0.0.1". Gives their paths. */
export function makeCertificate(box: Sandbox, label: string, names: string) {
  const path = (part: string) => join(box.dir, `${label}-${part}.pem`);
  const files = { ca: path("ca"), cert: path("cert"), key: path("key") };
  const make = (...args: string[]) =>
    execFileSync(
      "openssl",
      ["req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", ...args],
      { stdio: "pipe" },
    );
  make("-subj", `/CN=${label} authority`, "-keyout", path("ca-key"), "-out", files.ca);
  make(
    ...["-subj", `/CN=${label}`, "-CA", files.ca, "-CAkey", path("ca-key")],
    ...["-addext", `subjectAltName=${names}`, "-addext", "basicConstraints=CA:FALSE"],
    ...["-keyout", files.key, "-out", files.cert],
  );
  return files;
}

/** Starts nginx with these lines in its server block, and gives its host and port. */
export async function startNginx(box: Sandbox, lines: string, tls?: { cert: string; key: string }) {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const address = `127.0.0.1:${(probe.address() as AddressInfo).port}`;
  await once(probe.close(), "close");

  const [settings, pid] = ["conf", "pid"].map((end) => join(box.dir, `nginx-${address}.${end}`)) as [
    string,
    string,
  ];
  const folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (use) => `${use}_temp_path ${use};`,
  );
  const listen = tls ? `ssl; ssl_certificate ${tls.cert}; ssl_certificate_key ${tls.key};` : ";";
  writeFileSync(
    settings,
    `daemon off; master_process off; pid ${pid}; events {}
     http { access_log off; ${folders.join(" ")} server { listen ${address} ${listen} ${lines} } }`,
  );
  const unpacked = join(repository, "build/unpacked/usr/sbin");
  const nginx = box.shell(`PATH=$PATH:/usr/sbin:'${unpacked}' exec nginx -e stderr -p . -c '${settings}'`);
  // It writes the file once it listens.
  await until("nginx to listen", () => {
    if (nginx.done) throw new Error(nginx.stderr);
    return existsSync(pid);
  });
  return address;
}

/** Puts the server behind nginx, with TLS and the settings in docs/sharing.md. */
export async function behindProxy(box: Sandbox) {
  const page = readFileSync(join(repository, "docs/sharing.md"), "utf8");
  const location = page.match(/```nginx\n([^`]+)```/)?.[1] ?? "";
  const files = makeCertificate(box, "proxy", "IP:127.0.0.1");
  const url = `https://${await startNginx(box, location.replace("http://127.0.0.1:7867", box.url), files)}/statescope`;
  const tokens = await requireTokens(box, url);
  Object.assign(box.env, { STATESCOPE_URL: url, STATESCOPE_CA: files.ca });
  return { url, tokens };
}

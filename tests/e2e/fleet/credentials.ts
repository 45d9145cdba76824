// Makes what a NATS operator would: the signed claims of an account and of its user.
import { generateKeyPairSync, type KeyObject, sign } from "node:crypto";

/** An NKey's text: its kind, its bytes and their CRC-16, in base 32. */
function spell(prefix: number[], key: Buffer): string {
  const bytes = [...prefix, ...key];
  let crc = 0;
  for (const byte of bytes) {
    crc ^= byte << 8;
    for (let bit = 0; bit < 8; bit++) crc = ((crc << 1) ^ (crc & 0x8000 ? 0x1021 : 0)) & 0xffff;
  }
  const bits = [...bytes, crc & 255, crc >> 8].map((byte) => byte.toString(2).padStart(8, "0")).join("");
  return bits.replace(/.{1,5}/g, (five) =>
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567".charAt(parseInt(five.padEnd(5, "0"), 2)),
  );
}

interface Key {
  name: string;
  seed: string;
  secret: KeyObject;
}

function makeKey(letter: "O" | "A" | "U"): Key {
  const kind = (letter.charCodeAt(0) - 65) << 3;
  const secret = generateKeyPairSync("ed25519").privateKey;
  const { x = "", d = "" } = secret.export({ format: "jwk" });
  const seed = spell([(18 << 3) | (kind >> 5), (kind & 31) << 3], Buffer.from(d, "base64url"));
  return { name: spell([kind], Buffer.from(x, "base64url")), seed, secret };
}

function claim(issuer: Key, subject: Key, nats: object): string {
  const body = { iat: 1, iss: issuer.name, sub: subject.name, name: "test", nats: { version: 2, ...nats } };
  const parts = [{ typ: "JWT", alg: "ed25519-nkey" }, body];
  const text = parts.map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".");
  return `${text}.${sign(null, Buffer.from(text), issuer.secret).toString("base64url")}`;
}

/** Lines for a node's configuration, and the text of a .creds file that it accepts. */
export function makeOperator(): { settings: string; creds: string } {
  const [operator, system, account, user] = [makeKey("O"), makeKey("A"), makeKey("A"), makeKey("U")];
  const unlimited = (names: string) => Object.fromEntries(names.split(" ").map((name) => [name, -1]));
  const limits = unlimited(
    "subs data payload imports exports conn mem_storage disk_storage streams consumer",
  );
  const block = (title: string, text: string) =>
    `-----BEGIN ${title}-----\n${text}\n------END ${title}------\n`;
  return {
    settings: `operator: ${claim(operator, operator, { type: "operator" })}
      system_account: ${system.name}
      resolver: MEMORY
      resolver_preload: {
        ${system.name}: ${claim(operator, system, { type: "account" })}
        ${account.name}: ${claim(operator, account, { type: "account", limits })}
      }`,
    creds:
      block("NATS USER JWT", claim(account, user, { type: "user", ...unlimited("subs data payload") })) +
      block("USER NKEY SEED", user.seed),
  };
}

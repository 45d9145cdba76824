import { fromJson } from "@bufbuild/protobuf";
import { connect, connection, disconnect } from "../api/connection";
import { post } from "../api/http";
import { type Identity, IdentitySchema, Role } from "../api/schema";
import { Store, useStore } from "../view/store";

/** Who the server takes this browser for. It is "unknown" if the server has never answered. */
export const identity = new Store<Identity | "asking" | "unknown" | "nobody">("asking");

/** Why the server can let nobody in yet, as when it has never reached NATS. */
export const notReady = new Store<string | undefined>(undefined);

let questions = 0;

async function ask() {
  const question = ++questions;
  const answer = await post("whoami").catch(() => undefined);
  if (question !== questions) return;
  notReady.set(answer?.status === 503 ? answer.error : undefined);
  if (answer?.status === 200) identity.set(fromJson(IdentitySchema, answer.json));
  else if (answer?.status === 401) {
    disconnect();
    identity.set("nobody");
  } else if (identity.get() === "asking") identity.set("unknown");
}

/** A browser hides why a socket was refused, so each change of the connection prompts the question. */
export function followIdentity() {
  connection.subscribe(() => {
    if (connection.get() !== "connecting") ask();
  });
  ask();
}

/** Gives what went wrong, if anything did. */
export async function logIn(token: string): Promise<string | undefined> {
  const answer = await post("login", JSON.stringify({ token })).catch(() => undefined);
  if (!answer) return "The server cannot be reached.";
  if (answer.status === 401) return "This token is wrong, or was revoked.";
  if (answer.error) return answer.error;
  await ask();
  if (identity.get() === "nobody") return "The browser did not keep the login. Allow cookies for this site.";
  connect();
  return undefined;
}

export async function logOut() {
  await post("logout").catch(() => undefined);
  await ask();
}

const known = (who: ReturnType<typeof identity.get>) => (typeof who === "string" ? undefined : who);
export const roleName = (role: Role) => Role[role].toLowerCase();

/** The token that is logged in, on a server that has tokens. */
export const useLogin = () => useStore(identity, (who) => (known(who)?.name ? known(who) : undefined));

/** Why this login may not do what needs this role, if so. */
export function useRoleBlocker(needed: "control" | "admin"): string | undefined {
  const role = useLogin()?.role ?? Role.ADMIN;
  if (role === Role.ADMIN || roleName(role) === needed) return undefined;
  return `Your token has the ${roleName(role)} role, and this needs ${needed}. Ask the server's admin for another.`;
}

import { LogOut } from "lucide-react";
import { type FormEvent, type ReactNode, useId, useState } from "react";
import { IconButton, Problem } from "../ui/parts";
import { useStore } from "../view/store";
import { identity, logIn, logOut, roleName, useLogin } from "./identity";

function Login() {
  const field = useId();
  const [token, setToken] = useState("");
  const [problem, setProblem] = useState<string>();
  const [waiting, setWaiting] = useState(false);
  async function submit(event: FormEvent) {
    event.preventDefault();
    setWaiting(true);
    setProblem(await logIn(token));
    setWaiting(false);
  }
  return (
    <main className="login">
      <form onSubmit={submit}>
        <h1>
          <img src="icon.svg" alt="" /> Statescope
        </h1>
        <label htmlFor={field}>Token</label>
        <input
          id={field}
          type="password"
          autoComplete="current-password"
          // biome-ignore lint/a11y/noAutofocus: the page has nothing else.
          autoFocus
          required
          value={token}
          onChange={({ target }) => setToken(target.value)}
        />
        <button type="submit" className="primary" disabled={waiting}>
          Log in
        </button>
        <Problem>{problem}</Problem>
        <p className="hint">
          The server printed tokens when it first started. Its admin can make you one with{" "}
          <code>statescope token add</code>.
        </p>
      </form>
    </main>
  );
}

/** Shows the login view in place of its children, while the server wants a token. */
export function LoggedIn({ children }: { children: ReactNode }) {
  const state = useStore(identity, (who) => (typeof who === "string" ? who : "known"));
  if (state === "asking") return null;
  return state === "nobody" ? <Login /> : children;
}

/** Who is logged in, and the way out. */
export function Account() {
  const login = useLogin();
  if (!login) return null;
  return (
    <>
      <span className="label account wide-only" title="Your token's name and role">
        {login.name} · {roleName(login.role)}
      </span>
      <IconButton icon={LogOut} label="Log out" onClick={logOut} />
    </>
  );
}

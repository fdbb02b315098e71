import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { post, queries } from "../api/client.js";
import { RETURN_TO } from "../api/session.js";
import type { Me, OidcStart } from "../api/types.js";
import logo from "../logo.svg";
import { Notice } from "../parts/states.js";

export function SignIn({ methods, problem }: { methods: Me["signIn"]; problem?: string }): ReactNode {
  const [secret, setSecret] = useState("");
  const byToken = useMutation({
    mutationFn: () => post<Me>("session", { secret: secret.trim().replace(/^.*#sign-in=/, "") }),
    onSuccess: (me) => queries.setQueryData(["me"], me),
  });
  const byProvider = useMutation({
    mutationFn: () => post<OidcStart>("session/oidc"),
    onSuccess({ url }) {
      sessionStorage.setItem(RETURN_TO, location.hash);
      location.assign(url);
    },
  });
  const failure = (byToken.error ?? byProvider.error)?.message ?? problem;
  const hasProvider = methods.includes("oidc");
  return (
    <main className="sign-in">
      <form
        className="card"
        onSubmit={(event) => {
          event.preventDefault();
          byToken.mutate();
        }}
      >
        <img src={logo} alt="" width={40} height={40} />
        <div>
          <h1>Sign in to Surefoot</h1>
          <p className="muted">Your decisions are recorded under your name.</p>
        </div>
        {failure && <Notice tone="bad">{failure}</Notice>}
        {hasProvider && (
          <button type="button" className="primary" onClick={() => byProvider.mutate()}>
            Sign in with your organisation
          </button>
        )}
        <div className="control">
          <label htmlFor="secret">Access token or sign-in link</label>
          <input
            id="secret"
            type="password"
            required
            value={secret}
            onChange={(event) => setSecret(event.target.value)}
          />
          <p className="hint">Whoever runs Surefoot for your team can give you one.</p>
        </div>
        <button type="submit" className={hasProvider ? undefined : "primary"} disabled={byToken.isPending}>
          Sign in
        </button>
      </form>
    </main>
  );
}

import type { Configuration } from "openid-client";
import type { User } from "../api.js";
import { HttpError, unauthenticated } from "../errors.js";
import type { OidcOptions } from "../options.js";
import { ROLES } from "./users.js";

export interface Identity {
  readonly subject: string;
  /** Only if the provider has verified it. */
  readonly email?: string;
  readonly groups: readonly string[];
}

interface Admitted {
  readonly name: string;
  readonly identity: Identity;
}

const TIMEOUT_SECONDS = 10;

/** An address that the provider has not verified names nobody, since its holder may have typed anyone's. */
export function userOfIdentity(options: OidcOptions, identity: Identity): User | undefined {
  const { emails = {}, subjects = {}, groups = {} } = options;
  const listed = Object.entries(subjects).find(([subject]) => subject === identity.subject)?.[1];
  const name = listed?.name ?? identity.email;
  const grants = [
    ...Object.entries(emails).filter(([email]) => foldCase(email) === identity.email),
    ...Object.entries(groups).filter(([group]) => identity.groups.includes(group)),
  ]
    .flatMap(([, given]) => given)
    .concat(listed?.grants ?? []);
  const roles = ROLES.filter((role) => grants.includes(role));
  return name !== undefined && roles.length > 0 ? { name, roles, mayReveal: grants.includes("reveal") } : undefined;
}

/** ASCII only: `toLowerCase` would turn a Kelvin sign in one person's address into the "k" of another's. */
export function foldCase(email: string): string {
  return email.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
}

/** The authorisation code flow. Between its halves, the browser keeps `pending` in a cookie. */
export class Oidc {
  private discovered: Configuration | undefined;

  constructor(
    private readonly options: OidcOptions,
    private readonly onError: (error: unknown) => void,
  ) {}

  async start(redirectUri: string): Promise<{ url: string; pending: string }> {
    const client = await import("openid-client");
    const [verifier, state, nonce] = [client.randomPKCECodeVerifier(), client.randomState(), client.randomNonce()];
    const url = client.buildAuthorizationUrl(await this.configuration(), {
      redirect_uri: redirectUri,
      scope: this.options.scope ?? "openid email",
      code_challenge: await client.calculatePKCECodeChallenge(verifier),
      code_challenge_method: "S256",
      state,
      nonce,
    });
    return { url: url.href, pending: [verifier, state, nonce].join(".") };
  }

  async finish(redirectUri: string, query: string, pending: string): Promise<Admitted> {
    const [pkceCodeVerifier, expectedState, expectedNonce] = pending.split(".");
    const url = Object.assign(new URL(redirectUri), { search: query });
    if (!expectedNonce || url.searchParams.get("state") !== expectedState) {
      throw unauthenticated("This sign-in did not begin in this browser, or took too long. Start again.");
    }
    const client = await import("openid-client");
    const configuration = await this.configuration();
    let claims: Readonly<Record<string, unknown>>;
    try {
      const checks = { pkceCodeVerifier, expectedState, expectedNonce, idTokenExpected: true };
      const tokens = await client.authorizationCodeGrant(configuration, url, checks);
      claims = tokens.claims() ?? {};
      // Some providers keep the address, or their word for it, out of the ID token.
      if (claims.email_verified === undefined && configuration.serverMetadata().userinfo_endpoint) {
        const info = await client.fetchUserInfo(configuration, tokens.access_token, String(claims.sub));
        claims = { ...claims, ...info, email: info.email };
      }
    } catch (error) {
      this.onError(new Error(`An OIDC sign-in failed: ${reasonOf(error)}`));
      throw unauthenticated("The identity provider did not confirm this sign-in. Start again.");
    }
    return this.admit(claims);
  }

  private admit({ sub, email, email_verified, groups }: Readonly<Record<string, unknown>>): Admitted {
    const identity = {
      subject: String(sub),
      email: typeof email === "string" && email_verified === true ? foldCase(email) : undefined,
      groups: [groups].flat().filter((group) => typeof group === "string"),
    };
    const user = userOfIdentity(this.options, identity);
    if (user) return { name: user.name, identity };
    const problem = identity.email
      ? `${email} has no role here. Ask an administrator for one.`
      : `Your account has no verified email address. Verify it, or ask an administrator to list your subject, "${sub}".`;
    throw new HttpError(403, "not_permitted", problem);
  }

  private async configuration(): Promise<Configuration> {
    const client = await import("openid-client");
    const { issuer, clientId, clientSecret } = this.options;
    // The options admit plain HTTP for a loopback issuer only.
    const execute = [
      client.enableNonRepudiationChecks,
      ...(/^http:/i.test(issuer) ? [client.allowInsecureRequests] : []),
    ];
    try {
      const settings = { execute, timeout: TIMEOUT_SECONDS };
      this.discovered ??= await client.discovery(new URL(issuer), clientId, clientSecret, undefined, settings);
      return this.discovered;
    } catch (error) {
      this.onError(new Error(`OIDC discovery at ${issuer} failed: ${reasonOf(error)}`));
      throw new HttpError(502, "provider_unavailable", "The identity provider cannot be reached. Try again shortly.");
    }
  }
}

/** The library's errors carry tokens and claims in their causes, which do not belong in a log. */
function reasonOf(thrown: unknown): string {
  const { message, error, cause } = thrown as { message?: string; error?: string; cause?: { message?: string } };
  return JSON.stringify([message, error, cause?.message].filter(Boolean).join(": ").slice(0, 300));
}

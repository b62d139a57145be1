"""What names say about code. Only whole words count, so `author` and `tokenize` say nothing of security."""

import re
from functools import cache

from whichtests.languages.vocabulary import names
from whichtests.model.behaviours.contacts import ContactKind, SecurityKind

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")

# `a+b` needs both words, in any order. `a-b` needs them next to each other.
_SECURITY: dict[SecurityKind, frozenset[str]] = {
    "authentication": names("""
        auth authn authenticate authenticated authenticates authentication authenticator unauthenticated login logout
        signin signup log-in log-out sign-in sign-up oauth oidc saml sso jwt jwk jwks jws otp totp mfa bearer password
        passwords passwd passphrase credential credentials token+verify token+refresh token+revoke token+issue
        token+reset token+expired access-token api-token validate-token
    """),
    "authorisation": names("""
        authz authorize authorise authorized authorised authorization authorisation unauthorized unauthorised permission
        permissions perm+has perms+has privilege privileges rbac acl superuser is-admin is-staff admin+require
        admin+required admin-only role+has role+require role+required role+check roles+required role+grant user-role
        access+can access+check has-access access+grant access-denied access-control csrf xsrf cors csp xss
        ip-restriction trusted-host trusted-hosts safe-join safe-url safe-redirect sanitize+html sanitize+filename
        sanitize+path sanitize+url escape-html secure-filename secure-headers sandbox sandboxed
    """),
    "session": names("""
        session+cookie session+user session+expired session+expire session+token session+revoke session+invalidate
        session+validate session+verify session+destroy session+regenerate signed+cookie request-session req-session
    """),
    "cryptography": names("""
        encrypt encrypted decrypt decrypted encryption cipher hmac bcrypt scrypt argon pbkdf signer signing unsign
        signature+verify signature+valid webhook+verify certificate+verify timing-safe constant-time
    """),
    "secret": names("secret secrets api-key api-keys apikey private-key access-key redact"),
    "upload": names("upload uploads uploaded"),
}
_COSMETIC = names("""
    format formatted fmt label labels log repr render display pretty prettify print banner color colour colorize
    colourise style humanize humanise tooltip caption greeting greet usage help indent emoji icon badge
""")
# Last in a name, these are a noun as often as they are the work done: `parse_format`, `read_log`.
_WORKING_VERBS = names("parse read load validate check detect resolve delete remove save set compute calculate is has")
_RECEIVERS: dict[ContactKind, tuple[frozenset[str], frozenset[str]]] = {
    "database": (
        names("db database conn connection cursor cur session tx trx transaction pool engine knex repo repository"),
        names("execute exec query commit rollback begin prepare transaction scalar scalars insert select save upsert"),
    ),
    "network": (
        names("http https api client axios gateway smtp mailer socket sock ws websocket"),
        names("get post put patch delete head request fetch send connect charge refund"),
    ),
    "queue": (
        names("queue broker producer publisher channel topic bus sqs kafka"),
        names("publish produce enqueue send consume"),
    ),
}
_STORES = names("db database prisma objects redis elasticsearch")
"""Whatever is called on or under one of these goes to a database."""
_SERVICES = names("stripe twilio openai octokit")
"""Clients that projects make once, and import under the service's name."""


@cache
def words_of(name: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in _WORD.findall(name))


@cache
def _security_terms() -> dict[str, list[tuple[str, SecurityKind]]]:
    """By their first word."""
    found: dict[str, list[tuple[str, SecurityKind]]] = {}
    for kind, terms in _SECURITY.items():
        for term in sorted(terms):
            found.setdefault(re.split("[+-]", term)[0], []).append((term, kind))
    return found


@cache
def security_of(name: str) -> SecurityKind | None:
    words = words_of(name)
    joined = f"-{'-'.join(words)}-"
    terms = (found for word in words for found in _security_terms().get(word, ()))
    return next((kind for term, kind in terms if all(f"-{part}-" in joined for part in term.split("+"))), None)


def sounds_cosmetic(name: str) -> bool:
    words = words_of(name.rpartition(".")[2])
    if not words or "and" in words:
        return False
    return words[0] in _COSMETIC or (words[-1] in _COSMETIC and words[0] not in _WORKING_VERBS)


def receiver_contact(callee: str) -> ContactKind | None:
    """By the names in a call such as `self.db.execute`, whose receiver's type is not known."""
    *owners, method = callee.split(".")
    nouns, verb = [words[-1] for owner in owners if (words := words_of(owner))], "".join(words_of(method)[:1])
    # The stores of Redux and Zustand go by `api`.
    if not nouns or method[:1].isupper() or method == "getState":
        return None
    # A plain list may be called `objects` too.
    has_model = owners[0][:1].isupper() or "model" in nouns
    if any(noun in _STORES and (noun != "objects" or has_model) for noun in nouns):
        return "database"
    if nouns[0] in _SERVICES and "webhooks" not in nouns:
        return "network"
    return next((kind for kind, (who, what) in _RECEIVERS.items() if nouns[-1] in who and verb in what), None)

"""The first cluster's listeners, users and certificates."""

import base64
import json
import subprocess
import time
from pathlib import Path

from state import STATE, locked

LISTENERS = {
    "TLS": "SSL",
    "MTLS": "SSL",
    "SASL": "SASL_PLAINTEXT",
    "SASLTLS": "SASL_SSL",
    "OAUTH": "SASL_PLAINTEXT",
}

# `admin` may do anything, and `reader` only what a test's ACLs allow.
PASSWORDS = {"admin": "admin-secret", "reader": "reader-secret"}

SCRAM = ["SCRAM-SHA-256", "SCRAM-SHA-512"]
MODULES = "org.apache.kafka.common.security"

# What the OAUTH listener expects of a token, besides its signature.
CLAIMS = {"iss": "wirelens-tests", "aud": "kafka"}


def certificates() -> Path:
    """The folder of NAME.pem and NAME.key, for `ca`, `broker` and each user."""
    folder = STATE / "certificates"

    def issue(name: str, *options: str) -> None:
        if not (folder / f"{name}.pem").exists():
            key = ["-newkey", "rsa:2048", "-nodes", "-keyout", f"{name}.key"]
            subject = ["-subj", f"/CN={name}", "-days", "3650", "-out", f"{name}.pem"]
            command = ["openssl", "req", "-x509", *key, *subject, *options]
            subprocess.run(command, cwd=folder, capture_output=True, check=True)

    with locked("certificates"):
        folder.mkdir(exist_ok=True)
        issue("ca")
        signed = ["-CA", "ca.pem", "-CAkey", "ca.key", "-addext", "basicConstraints=CA:FALSE"]
        issue("broker", *signed, "-addext", "subjectAltName=IP:127.0.0.1")
        for user in PASSWORDS:
            issue(user, *signed)
    return folder


def base64url(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def token(user: str, seconds: int) -> str:
    """A JWT that the OAUTH listener takes for so long. The CA's key signs these too."""
    now = int(time.time())
    claims = CLAIMS | {"sub": user, "iat": now, "exp": now + seconds}
    parts = [{"alg": "RS256", "typ": "JWT", "kid": "ca"}, claims]
    text = ".".join(base64url(json.dumps(part).encode()) for part in parts)
    command = ["openssl", "dgst", "-sha256", "-sign", str(certificates() / "ca.key")]
    return f"{text}.{base64url(subprocess.check_output(command, input=text.encode()))}"


def key_set() -> str:
    """The URL of the key that tokens are signed with."""
    command = ["openssl", "rsa", "-noout", "-modulus", "-in", str(certificates() / "ca.key")]
    modulus = bytes.fromhex(subprocess.check_output(command, text=True).partition("=")[2])
    key = {"kty": "RSA", "kid": "ca", "alg": "RS256", "n": base64url(modulus), "e": "AQAB"}
    file = certificates() / "jwks.json"
    file.write_text(json.dumps({"keys": [key]}))
    return file.as_uri()


def broker_jvm_options() -> list[str]:
    return [f"-Dorg.apache.kafka.sasl.oauthbearer.allowed.urls={key_set()}"]


def broker_settings() -> dict[str, str]:
    folder = certificates()
    keystore = folder / "broker.keystore"
    keystore.write_text((folder / "broker.key").read_text() + (folder / "broker.pem").read_text())
    settings = {
        "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
        "super.users": "User:ANONYMOUS;User:admin",
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": str(keystore),
        "ssl.truststore.type": "PEM",
        "ssl.truststore.location": str(folder / "ca.pem"),
        "ssl.principal.mapping.rules": "RULE:^CN=(.*)$/$1/",
        "listener.name.mtls.ssl.client.auth": "required",
        "listener.name.oauth.sasl.enabled.mechanisms": "OAUTHBEARER",
        "listener.name.oauth.oauthbearer.sasl.jaas.config": (
            f"{MODULES}.oauthbearer.OAuthBearerLoginModule required;"
        ),
        "listener.name.oauth.oauthbearer.sasl.server.callback.handler.class": (
            f"{MODULES}.oauthbearer.OAuthBearerValidatorCallbackHandler"
        ),
        # With any limit, a connection ends with its token, unless the client brings a new one.
        "listener.name.oauth.oauthbearer.connections.max.reauth.ms": "3600000",
        "sasl.oauthbearer.jwks.endpoint.url": key_set(),
        "sasl.oauthbearer.expected.issuer": CLAIMS["iss"],
        "sasl.oauthbearer.expected.audience": CLAIMS["aud"],
        "sasl.oauthbearer.clock.skew.seconds": "0",
    }
    users = " ".join(f'user_{user}="{password}"' for user, password in PASSWORDS.items())
    logins = {"PLAIN": f"{MODULES}.plain.PlainLoginModule required {users};"}
    logins |= dict.fromkeys(SCRAM, f"{MODULES}.scram.ScramLoginModule required;")
    for listener in ["listener.name.sasl", "listener.name.sasltls"]:
        settings[f"{listener}.sasl.enabled.mechanisms"] = ",".join(logins)
        for mechanism, login in logins.items():
            settings[f"{listener}.{mechanism.lower()}.sasl.jaas.config"] = login
    return settings


def scram_users() -> list[str]:
    return [
        f"--add-scram={mechanism}=[name={user},password={password}]"
        for mechanism in SCRAM
        for user, password in PASSWORDS.items()
    ]

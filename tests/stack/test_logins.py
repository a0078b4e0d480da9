"""A client's file that works for Java or for kcat works as it is."""

import base64
import contextlib
import os
import select
import subprocess
import sys
import time
from urllib.parse import parse_qs, urlsplit

import jvm
import pytest
from confluent_kafka import Producer
from issuer import CLIENT, SECRET, issuer
from product import BINARY
from relay import relay
from services import security
from services.security import MODULES
from state import HERE

RECORD = b'{"n":1}'
PASSWORD = security.PASSWORDS["admin"]
STORE_PASSWORD = "store-secret"
AWS = {
    "AWS_REGION": "eu-west-1",
    "AWS_ACCESS_KEY_ID": "dummy",
    "AWS_SECRET_ACCESS_KEY": "dummy",
    "AWS_SESSION_TOKEN": "dummy/session+token=",
}

OAUTH = "security.protocol=SASL_PLAINTEXT\nsasl.mechanism=OAUTHBEARER\n"
OIDC_HANDLER = f"{MODULES}.oauthbearer.OAuthBearerLoginCallbackHandler"
OAUTH_MODULE = f"sasl.jaas.config={MODULES}.oauthbearer.OAuthBearerLoginModule required"


@pytest.fixture(scope="module")
def java():
    with jvm.conversation(
        ["env", *map("=".join, AWS.items()), *jvm.java("logins", jvm.QUIET, "Logins")]
    ) as ask:
        yield ask


@pytest.fixture(scope="module")
def stores(tmp_path_factory):
    """The CA and the admin's certificate, in each shape that clients keep them."""
    folder, source = tmp_path_factory.mktemp("stores"), security.certificates()
    for name in ["ca.pem", "admin.pem", "admin.key"]:
        (folder / name).write_bytes((source / name).read_bytes())
    export = f"openssl pkcs12 -export -in admin.pem -inkey admin.key -passout pass:{STORE_PASSWORD}"
    encrypt = f"-in admin.key -passout pass:{STORE_PASSWORD}"
    for line in [
        f"{export} -out admin.p12",
        f"{export} -legacy -out rc2.p12",
        f"openssl pkcs8 -topk8 -v1 PBE-SHA1-3DES {encrypt} -out pkcs8.key",
        f"openssl rsa -traditional -aes256 {encrypt} -out traditional.key",
        f"keytool -importcert -noprompt -file ca.pem -keystore ca.p12 -storepass {STORE_PASSWORD}",
    ]:
        subprocess.run(line.split(), cwd=folder, capture_output=True, check=True)
    both = (folder / "pkcs8.key").read_text() + (folder / "admin.pem").read_text()
    (folder / "both.pem").write_text(both)
    return folder


def produce(kafka, topic):
    producer = Producer({"bootstrap.servers": kafka.bootstrap})
    producer.produce(topic, RECORD)
    assert producer.flush(60) == 0


@pytest.fixture
def topic(kafka, new_topic):
    name = new_topic(kafka)
    produce(kafka, name)
    return name


@pytest.fixture
def read(wirelens, tmp_path, topic):
    """Reads the topic with a file of these properties, and returns what was said beside it."""

    def run(brokers, text, *flags, code=0, env=None):
        (tmp_path / "client").write_text(f"bootstrap.servers={brokers}\n{text}\n")
        done = wirelens("decode", "-F", "client", f"kafka:///{topic}", *flags, code=code, env=env)
        assert done.stdout.strip() == (RECORD if code == 0 else b"")
        said = done.stderr.decode()
        assert not [it for it in [PASSWORD, STORE_PASSWORD, SECRET, "PRIVATE KEY"] if it in said]
        return said

    return run


def expand(text, stores):
    """`@NAME` is a file's path, and `<NAME` its lines as Java continues them."""
    for file in stores.iterdir():
        text = text.replace(f"@{file.name}", str(file))
        if file.suffix != ".p12":
            text = text.replace(f"<{file.name}", " \\\n  ".join(file.read_text().splitlines()))
    return text.replace("$STORE", STORE_PASSWORD)


PEM_TRUST = "ssl.truststore.type=PEM\nssl.truststore.location=@ca.pem\n"
P12_TRUST = "ssl.truststore.location=@ca.p12\nssl.truststore.password=$STORE\n"
SSL = "security.protocol=SSL\n"


def jaas(mechanism, module, options):
    return f"sasl.mechanism={mechanism}\nsasl.jaas.config={MODULES}.{module} required {options};"


JAVA_FILES = {
    "pem-truststore": ("TLS", SSL + PEM_TRUST),
    "pkcs12-truststore": ("TLS", SSL + P12_TRUST + "ssl.endpoint.identification.algorithm="),
    "pkcs12-keystore": (
        "MTLS",
        SSL + P12_TRUST + "ssl.keystore.location=@admin.p12\nssl.keystore.password=$STORE",
    ),
    "rc2-keystore": (
        "MTLS",
        SSL + P12_TRUST + "ssl.keystore.location=@rc2.p12\nssl.keystore.password=$STORE",
    ),
    "pem-keystore": (
        "MTLS",
        f"{SSL}{PEM_TRUST}ssl.keystore.type=PEM\nssl.keystore.location=@both.pem\n"
        + "ssl.key.password=$STORE",
    ),
    "inline": (
        "MTLS",
        f"{SSL}ssl.truststore.type=PEM\nssl.truststore.certificates=<ca.pem\n"
        + "ssl.keystore.type=PEM\nssl.keystore.certificate.chain=<admin.pem\n"
        + "ssl.keystore.key=<pkcs8.key\nssl.key.password=$STORE",
    ),
    "plain-with-escapes": (
        "SASL",
        "security.protocol SASL_PLAINTEXT\n"
        + jaas(
            "PLAIN",
            "plain.PlainLoginModule",
            '\\\n  username\\=\\"\\u0061dmin\\" password="admin\\\\055secret"',
        ),
    ),
    "scram": (
        "SASL",
        "security.protocol=SASL_PLAINTEXT\n"
        + jaas(
            "SCRAM-SHA-256", "scram.ScramLoginModule", f'username="admin" password="{PASSWORD}"'
        ),
    ),
    "scram-over-tls": (
        "SASLTLS",
        f"security.protocol=SASL_SSL\n{P12_TRUST}"
        + jaas("SCRAM-SHA-512", "scram.ScramLoginModule", f"username=admin password='{PASSWORD}'"),
    ),
}

KCAT_CERTIFICATE = f"{SSL}ssl.ca.location=@ca.pem\nssl.certificate.location=@admin.pem\n"
KCAT_USER = f"sasl.username=admin\nsasl.password={PASSWORD}\n"
KCAT_FILES = {
    "certificate": ("MTLS", KCAT_CERTIFICATE + "ssl.key.location=@admin.key"),
    "encrypted-key": (
        "MTLS",
        KCAT_CERTIFICATE + "ssl.key.location=@traditional.key\nssl.key.password=$STORE",
    ),
    "plain": ("SASL", f"security.protocol=sasl_plaintext\nsasl.mechanisms=PLAIN\n{KCAT_USER}"),
    "plain-over-tls": (
        "SASLTLS",
        f"security.protocol=SASL_SSL\nssl.ca.location=@ca.pem\n{KCAT_USER}sasl.mechanism=PLAIN",
    ),
}


@pytest.mark.parametrize("name", JAVA_FILES)
def test_a_java_clients_file(name, kafka, read, stores, java, tmp_path, topic):
    listener, text = JAVA_FILES[name]
    assert read(kafka.address(listener), expand(text, stores)) == ""
    assert topic in java(file=str(tmp_path / "client"))


@pytest.mark.parametrize("name", KCAT_FILES)
def test_kcats_file(name, kafka, read, stores, tmp_path, topic):
    listener, text = KCAT_FILES[name]
    assert read(kafka.address(listener), expand(text, stores)) == ""
    kcat = ["kcat", "-F", tmp_path / "client", "-C", "-t", topic, "-c", "1", "-m", "60"]
    assert subprocess.check_output(kcat, timeout=120).strip() == RECORD


@pytest.mark.parametrize(
    ("listener", "text", "named"),
    [
        ("TLS", SSL, "ssl.ca.location"),
        ("TLS", "", "security.protocol"),
        ("MTLS", SSL + PEM_TRUST, "certificate"),
        ("SASL", "", "security.protocol"),
        ("SASL", KCAT_FILES["plain"][1] + "sasl.username=reader", "sasl.password"),
        ("SASL", KCAT_FILES["plain"][1] + "sasl.mechanisms=SCRAM-SHA-1", "sasl.mechanism"),
        ("TLS", SSL + P12_TRUST.replace("$STORE", "wrong"), "ssl.truststore.password"),
    ],
)
def test_a_failed_login_names_the_setting(listener, text, named, kafka, read, stores):
    assert named in read(kafka.address(listener), expand(text, stores), code=2)


@pytest.mark.parametrize("name", ["inline", "scram-over-tls"])
def test_the_debug_log_has_no_secret(name, kafka, read, stores):
    listener, text = JAVA_FILES[name]
    assert "Sent MetadataRequest" in read(
        kafka.address(listener), expand(text, stores), "-X", "debug=all"
    )


def oidc_file(dialect, url, secret=SECRET):
    files = {
        "kcat": "sasl.oauthbearer.method=oidc\nsasl.oauthbearer.scope=read\n"
        f"sasl.oauthbearer.client.id={CLIENT}\nsasl.oauthbearer.client.secret={secret}\n"
        "sasl.oauthbearer.extensions=logicalCluster=lkc-1,identityPoolId=pool-2",
        "java": f"sasl.login.callback.handler.class={OIDC_HANDLER}\n"
        f"{OAUTH_MODULE} clientId='{CLIENT}' clientSecret='{secret}' scope='read' "
        "extension_logicalCluster='lkc-1' extension_identityPoolId='pool-2';",
    }
    return f"{OAUTH}sasl.oauthbearer.token.endpoint.url={url}\n{files[dialect]}"


@pytest.mark.parametrize("dialect", ["kcat", "java"])
def test_oidc_with_confluent_clouds_extensions(dialect, kafka, read, java, tmp_path, topic):
    with issuer() as oidc, relay(kafka.port("OAUTH")) as seen:
        said = read(seen.address, oidc_file(dialect, oidc.url), "-X", "debug=all")
        form, token = oidc.grants[0]
        assert form == {"grant_type": ["client_credentials"], "scope": ["read"]}
        assert token not in said
        ours = seen.bearer_logins()[0]
        assert (ours["logicalCluster"], ours["identityPoolId"]) == ("lkc-1", "pool-2")
        if dialect == "java":
            assert topic in java(file=str(tmp_path / "client"))
            assert seen.bearer_logins()[-1] | {"auth": ours["auth"]} == ours


def test_strimzis_options_with_an_issuer_on_tls(kafka, read, stores):
    with issuer(tls=True) as oidc:
        options = {
            "client.id": CLIENT,
            "client.secret": SECRET,
            "token.endpoint.uri": oidc.url,
            "ssl.truststore.location": stores / "ca.p12",
            "ssl.truststore.password": STORE_PASSWORD,
        }
        options = " ".join(f'oauth.{name}="{value}"' for name, value in options.items())
        handler = "io.strimzi.kafka.oauth.client.JaasClientOauthLoginCallbackHandler"
        text = f"{OAUTH}sasl.login.callback.handler.class={handler}\n{OAUTH_MODULE} {options};"
        assert read(kafka.address("OAUTH"), text) == ""


def test_a_token_from_a_file(kafka, read, java, tmp_path, topic):
    (tmp_path / "token").write_text(security.token("admin", 600))
    text = f"{OAUTH}sasl.login.callback.handler.class={OIDC_HANDLER}\n{OAUTH_MODULE};\n"
    text += f"sasl.oauthbearer.token.endpoint.url={(tmp_path / 'token').as_uri()}"
    assert read(kafka.address("OAUTH"), text) == ""
    assert topic in java(file=str(tmp_path / "client"))


def test_an_issuers_refusal_is_passed_on(kafka, read):
    with issuer() as oidc:
        said = read(kafka.address("OAUTH"), oidc_file("java", oidc.url, "wrong"), code=2)
    assert "invalid_client" in said and "sasl.oauthbearer.token.endpoint.url" in said


@contextlib.contextmanager
def running(*args, **pipes):
    with subprocess.Popen([BINARY, *args], stdout=subprocess.PIPE, bufsize=0, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def next_line(process):
    assert select.select([process.stdout], [], [], 60)[0]
    return process.stdout.readline().strip()


@pytest.mark.parametrize("origin", ["oidc", "command"])
def test_a_copy_outlives_its_tokens(origin, kafka, new_topic, topic, tmp_path):
    """The broker ends a connection when its token expires. Both clients idle until after that."""
    life, target = 6, new_topic(kafka)
    with issuer(life) as oidc:
        script = f"from services.security import token; print(token('admin', {life}))"
        command = ["--token-command", f'cd "{HERE}" && "{sys.executable}" -c "{script}"']
        (tmp_path / "client").write_text(oidc_file("java", oidc.url) if origin == "oidc" else OAUTH)
        copy = ["prefix", "strip", "--on-error", "keep", "--follow", "-F", tmp_path / "client"]
        copy += [kafka.url(topic, "OAUTH"), "-o", kafka.url(target, "OAUTH")]
        with (
            running(*copy, *(command if origin == "command" else [])),
            running("decode", "--follow", kafka.url(target)) as watcher,
        ):
            assert next_line(watcher) == RECORD
            time.sleep(2 * life)
            produce(kafka, topic)
            assert next_line(watcher) == RECORD


def signed_query(token):
    url = urlsplit(base64.urlsafe_b64decode(token + "==").decode())
    query = {name: value for name, [value] in parse_qs(url.query).items() if name != "User-Agent"}
    return query | {"server": f"{url.scheme}://{url.netloc}"}


@pytest.mark.parametrize(
    "text",
    [
        (
            "sasl.mechanism=AWS_MSK_IAM\n"
            "sasl.jaas.config=software.amazon.msk.auth.iam.IAMLoginModule required;\n"
            "sasl.client.callback.handler.class=software.amazon.msk.auth.iam.IAMClientCallbackHandler"
        ),
        (
            f"sasl.mechanism=OAUTHBEARER\n{OAUTH_MODULE};\nsasl.login.callback.handler.class="
            "software.amazon.msk.auth.iam.IAMOAuthBearerLoginCallbackHandler"
        ),
    ],
    ids=["AWS_MSK_IAM", "OAUTHBEARER"],
)
def test_the_msk_token_is_that_of_aws_own_library(text, kafka, java, tmp_path):
    """The library signs only for the present, so it signs all the while that wirelens runs."""
    (tmp_path / "client").write_text(f"security.protocol=SASL_PLAINTEXT\n{text}")
    theirs = [signed_query(java())]
    for _ in range(5):
        with relay(kafka.port("OAUTH")) as seen:
            args = ["scan", "-F", tmp_path / "client", f"kafka://{seen.address}/any"]
            with running(*args, env=os.environ | AWS) as process:
                while not seen.bearer_logins() and process.poll() is None:
                    theirs.append(signed_query(java()))
                    time.sleep(0.05)
        ours = signed_query(seen.bearer_logins()[0]["auth"].removeprefix("Bearer "))
        times = ["X-Amz-Date", "X-Amz-Expires"]
        if same_time := [it for it in theirs if all(it[name] == ours[name] for name in times)]:
            assert ours == same_time[0] and len(ours["X-Amz-Signature"]) == 64
            return
    pytest.fail(f"the library never signed in the same second: {ours}, {theirs[-1]}")

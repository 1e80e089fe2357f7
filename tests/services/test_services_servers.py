"""The manual's recipes for servers, on the real programs."""

import re
import smtplib

import pytest
import support
from services import wire
from services.daemons import (
    Apache,
    HAProxy,
    Nginx,
    Postfix,
    PostgresTunnel,
    Redis,
    Stunnel,
    background,
)
from services.recipes import HYBRID, STOCK, is_listening, wait_for

pytestmark = pytest.mark.usefixtures("old_openssl")


def each(*kinds):
    return pytest.mark.parametrize("kind", kinds, ids=lambda kind: kind.recipe)


def handshake(daemon, *options):
    # Redis asks for a certificate, and the root's own will do.
    tls = daemon.machine.etc / "tls"
    identity = ["-cert", tls / "root.pem", "-key", tls / "root.key"]
    return wire.s_client(daemon.port, "3.5", *daemon.starttls, *identity, *options)


def group(daemon, *options):
    groups, _ = handshake(daemon, *options)
    return groups[-1] if groups else None


def group_after(daemon, change):
    """The group of the first handshake that comes from the changed process."""
    subject = daemon.machine.renew_certificate()
    change()

    def renewed():
        groups, shown = handshake(daemon)
        return shown == subject and groups[-1]

    return wait_for(renewed, "the new certificate")


@pytest.fixture
def behind(machine):
    """Something for stunnel to connect to."""
    with wire.impartial_server(machine) as port:
        machine.ports |= {8080: port, 5432: port}
        yield


@each(Nginx, HAProxy, Apache, Redis, Postfix, Stunnel, PostgresTunnel)
def test_start_reload_and_roll_back(behind, install, kind):
    daemon = install(kind)
    daemon.follow("on")
    assert group(daemon) == HYBRID
    assert group(daemon, "-groups", "X25519") == "X25519"
    assert group(daemon, "-tls1_2") == "TLS 1.2"
    assert group(daemon, "-groups", f"X25519:{HYBRID}") == "X25519", "the client decides"

    for _ in range(2):
        assert group_after(daemon, daemon.reload) == HYBRID
    assert daemon.probe() == 0

    daemon.follow("off")
    if kind is PostgresTunnel:
        assert not is_listening(daemon.port)
    else:
        assert group(daemon) == "X25519"
    assert daemon.probe() == 1


@each(Nginx, HAProxy, Apache, Redis, Postfix, Stunnel, PostgresTunnel)
def test_refusing_classical_peers(behind, machine, install, kind):
    daemon = install(kind)
    machine.follow("strict/on")
    daemon.refuse_classical_peers()
    daemon.follow("on")
    assert group(daemon) == HYBRID
    assert group_after(daemon, daemon.reload) == HYBRID
    assert group(daemon, "-groups", f"X25519:{HYBRID}") == HYBRID
    assert group(daemon, "-groups", "X25519:P-256:P-384:ffdhe2048") is None
    assert group(daemon, "-tls1_2") is None
    assert daemon.probe("--require-pq") == 0


@each(Nginx, HAProxy, Apache, Stunnel)
def test_a_server_that_names_the_group_does_not_start_without_the_module(machine, install, kind):
    daemon = install(kind)
    machine.follow("strict/on")
    daemon.refuse_classical_peers()
    daemon.follow("on")
    daemon.stop()
    machine.config.write_text(machine.config.read_text().replace("pqhybrid.so", "gone.so"))
    done = support.run(*daemon.command(), env=daemon.env, check=False, timeout=120)
    assert done.returncode > 0
    assert re.search("curves|groups", done.stdout + done.stderr, re.IGNORECASE)


@pytest.mark.parametrize(("env_line", "expected"), [(True, HYBRID), (False, "X25519")])
def test_nginx_after_a_binary_upgrade(install, env_line, expected):
    nginx = install(Nginx, main=env_line)
    nginx.follow("on")
    for change in [nginx.upgrade, nginx.reload, nginx.upgrade]:
        assert group_after(nginx, change) == expected


@each(Nginx, HAProxy, Apache)
def test_a_proxy_reaches_its_upstream_with_the_hybrid(machine, install, kind):
    with wire.impartial_server(machine) as port, wire.Relay(port) as relay:
        proxy = install(kind, upstream=relay.port)
        proxy.follow("on")
        curl = f"curl -q --cacert {machine.etc}/tls/root.pem https://127.0.0.1:{proxy.port}/"
        assert "s_server" in machine.shell(curl).stdout
    assert relay.groups == [HYBRID]


@pytest.mark.parametrize(
    ("kind", "pattern", "edit", "expected"),
    [
        (Nginx, " ssl_protocols .*", "", "TLS 1.2"),
        (Nginx, "listen", "ssl_ecdh_curve X25519; listen", "X25519"),
        (HAProxy, " ssl ", " ssl curves X25519 ", "X25519"),
        (Apache, "SSLEngine on", "SSLEngine on\nSSLOpenSSLConfCmd Curves X25519", "X25519"),
        (Postfix, "tls_config_file.*", "", "X25519"),
        (Postfix, "tls_eecdh_auto_curves.*", "", "X25519"),
        (Postfix, HYBRID, f"{HYBRID} X25519", "X25519"),
        (Stunnel, "curves.*", "", "X25519"),
    ],
)
def test_a_slip_that_the_manual_warns_of_fails_the_proof(
    behind, install, kind, pattern, edit, expected
):
    daemon = install(kind)
    daemon.site = re.sub(pattern, edit, daemon.site)
    daemon.configure()
    with pytest.raises(AssertionError, match="tls probe"):
        daemon.follow("on")
    assert group(daemon) == expected


def test_apache_takes_its_curve_from_the_certificate_file(machine, install):
    apache = install(Apache)
    apache.follow("on")

    def add_parameters():
        machine.shell(f"openssl ecparam -name prime256v1 >> {machine.etc}/tls/site.pem")
        apache.reload()

    assert group_after(apache, add_parameters) == "P-256"


def test_redis_cli(install):
    redis = install(Redis)
    redis.follow("on")
    with wire.Relay(redis.port) as relay:
        assert redis.cli(relay.port, "ping") == "PONG\n"
    assert relay.groups == [HYBRID]


def test_postfix_sends_mail_with_the_hybrid(machine, install):
    with wire.Relay(machine.port("sink")) as relay:
        postfix = install(Postfix, upstream=relay.port)
        postfix.follow("on")
        with smtplib.SMTP("127.0.0.1", postfix.port, "client.test", timeout=120) as client:
            client.sendmail("a@one.test", "b@two.test", "Subject: hello\n\nprivate words")
        log = machine.folder / "mail.log"
        sent = rf"relay=\S+:{relay.port},.* status=sent"
        wait_for(lambda: log.exists() and re.search(sent, log.read_text()), "the delivery")
    assert relay.groups == [HYBRID]
    assert b"private words" not in relay.from_client


def test_stunnel_as_a_client(machine, install):
    with wire.impartial_server(machine) as port, wire.Relay(port) as relay:
        machine.ports[8080] = relay.port
        stunnel = install(Stunnel, settings="client = yes")
        with background(stunnel.command(), stunnel.port, {"OPENSSL_CONF": machine.config}):
            assert "s_server" in machine.shell(f"curl -q http://127.0.0.1:{stunnel.port}/").stdout
    assert set(relay.groups) == {HYBRID}


def test_postgresql_itself_stays_classical(machine, postgres):
    with postgres.serving(machine, {"OPENSSL_CONF": machine.config}) as port:
        assert wire.s_client(port, "3.5", "-starttls", "postgres")[0][-1] == "P-256"
    setting = [postgres.bin / "postgres", "-D", postgres.data, "-h", "127.0.0.1", "-k", ""]
    setting += ["-p", port, "-c", "ssl=on", "-c", f"ssl_ecdh_curve={HYBRID}"]
    env = {"OPENSSL_CONF": machine.config}
    done = support.run(*setting, env=env, cwd="/", check=False, timeout=120, **postgres.user)
    assert "ECDH: " in done.stderr


def test_psql_reaches_postgresql_through_stunnel(machine, install, postgres):
    with postgres.serving(machine, STOCK):
        tunnel = install(PostgresTunnel)
        tunnel.follow("on")
        with wire.Relay(tunnel.port) as relay:
            machine.ports[6432] = relay.port
            (psql,) = machine.commands("postgresql/client")
            assert "(1 row)" in machine.shell(psql, postgres.login).stdout
    assert relay.groups == [HYBRID]


@pytest.mark.parametrize("mode", ["", "sslmode=verify-full"])
def test_psql_falls_back_to_plain_text_unless_it_is_told_not_to(machine, postgres, mode):
    machine.follow("strict/on")
    assert "PLAIN TEXT" in machine.config.read_text()
    with postgres.serving(machine, STOCK) as port, wire.Relay(port) as relay:
        machine.ports[6432] = relay.port
        (psql,) = machine.commands("postgresql/client")
        done = machine.shell(psql.replace("sslmode=verify-full", mode), postgres.login, check=False)
    assert (b"select 1" in relay.from_client) == (mode == "")
    assert ("handshake failure" in done.stderr) == (mode != "")

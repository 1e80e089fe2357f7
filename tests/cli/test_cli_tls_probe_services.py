"""`tls probe --starttls` agrees with `openssl s_client` on a real server of each protocol."""

import contextlib
import getpass
import grp
import os
import shutil
import tempfile
from pathlib import Path

import pytest
import support
from cli import probe_servers as servers
from cli.probe_servers import HYBRIDS
from provider.hosts import background, free_port, wait_for_port


@pytest.fixture
def home(pq):
    """A folder with server.pem and our openssl.cnf, which a server can read as another user."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        servers.make_certificate(folder)
        pq.tls_config("-o", folder / "openssl.cnf")
        yield folder


@contextlib.contextmanager
def serving(command, home, port, **options):
    env = {"OPENSSL_CONF": str(home / "openssl.cnf")}
    with background(command, env, cwd=home, start_new_session=True, **options) as process:
        wait_for_port(port, process)
        yield f"127.0.0.1:{port}"


def agrees_with_s_client(pq, protocol, address):
    def connects(options):
        line = f"s_client -brief -connect {address} -starttls {protocol} {options}"
        argv = [servers.openssl_program("3.5"), *line.split()]
        done = support.run(*argv, input="", check=False, timeout=60)
        return "CONNECTION ESTABLISHED" in done.stderr

    hybrids = [group for group in HYBRIDS if connects(f"-tls1_3 -groups {group}")]
    line = "tls probe --timeout 120 --starttls"
    found = pq.json(line, protocol, address, status=0 if hybrids else 1)
    assert (found["hybrid_groups"], found["verdict"]) == (hybrids, "pass" if hybrids else "fail")
    assert (found["classical_group"] == "X25519") == connects("-tls1_3 -groups X25519")
    assert found["tls12"] == connects("-tls1_2")
    assert f"use --starttls {protocol}\n" in pq.fails(1, "tls probe --timeout 120", address)
    return found


@pytest.mark.parametrize("protocol", ["imap", "pop3"])
def test_dovecot(pq, home, protocol):
    program, port = support.program("dovecot"), free_port()
    support.program(f"/usr/lib/dovecot/{protocol}-login")
    user = getpass.getuser() if os.getuid() else "nobody"
    group = grp.getgrgid(os.getgid()).gr_name if os.getuid() else "nogroup"
    (home / "dovecot.conf").write_text(f"""
        base_dir = {home}/run
        state_dir = {home}/state
        log_path = /dev/stderr
        import_environment = OPENSSL_CONF
        default_login_user = {user}
        default_internal_user = {user}
        default_internal_group = {group}
        protocols = {protocol}
        listen = 127.0.0.1
        ssl = yes
        ssl_cert = <{home}/server.pem
        ssl_key = <{home}/server.pem
        passdb {{
          driver = passwd-file
          args = /dev/null
        }}
        service anvil {{
          chroot =
        }}
        service {protocol}-login {{
          chroot =
          service_count = 0
          inet_listener {protocol} {{
            port = {port}
          }}
          inet_listener {protocol}s {{
            port = 0
          }}
        }}
    """)
    with serving([program, "-F", "-c", home / "dovecot.conf"], home, port) as address:
        assert agrees_with_s_client(pq, protocol, address)["hybrid_groups"] == HYBRIDS


def test_openldap(pq, home):
    program, port = support.program("slapd"), free_port()
    (home / "slapd.conf").write_text(
        f"TLSCertificateFile {home}/server.pem\nTLSCertificateKeyFile {home}/server.pem\n"
    )
    command = [program, "-d", "0", "-f", "slapd.conf", "-h", f"ldap://127.0.0.1:{port}"]
    with serving(command, home, port) as address:
        assert agrees_with_s_client(pq, "ldap", address)["version"] == "TLSv1.3"


def test_mariadb(pq, home):
    program, port = support.program("mariadbd"), free_port()
    line = (
        f"--no-defaults --user={getpass.getuser()} --datadir={home} --socket={home}/socket "
        f"--bind-address=127.0.0.1 --port={port} --skip-grant-tables --skip-name-resolve "
        "--skip-innodb --default-storage-engine=MyISAM --ssl-cert=server.pem --ssl-key=server.pem"
    )
    with serving([program, *line.split()], home, port) as address:
        assert agrees_with_s_client(pq, "mysql", address)["hybrid_groups"] == HYBRIDS


@pytest.mark.parametrize("flag", ["", "--require-pq"])
def test_postfix(pq, home, flag):
    program, port = support.program("/usr/lib/postfix/sbin/master"), free_port()
    if os.getuid():
        support.missing("root, which Postfix needs,")
    pq.tls_config(f"{flag} -o", home / "postfix.cnf")
    for name in ["pid", "private", "public", "data"]:
        (home / name).mkdir()
        shutil.chown(home / name, "postfix")
    settings = [
        "compatibility_level = 3.6",
        "myhostname = mail.test",
        f"queue_directory = {home}",
        f"data_directory = {home}/data",
        f"maillog_file_prefixes = {home}",
        f"maillog_file = {home}/log",
        "inet_protocols = ipv4",
        "mynetworks = 127.0.0.1",
        "smtpd_peername_lookup = no",
        "alias_maps =",
        "local_recipient_maps =",
        "smtpd_tls_security_level = may",
        f"smtpd_tls_protocols = >={'TLSv1.3' if flag else 'TLSv1'}",
        f"smtpd_tls_chain_files = {home}/server.pem",
        f"tls_config_file = {home}/postfix.cnf",
        "tls_eecdh_auto_curves = X25519MLKEM768",
    ]
    services = [
        f"127.0.0.1:{port} inet n - n - - smtpd",
        "tlsmgr unix - - n - 1 tlsmgr",
        "postlog unix-dgram n - n - 1 postlogd",
    ]
    for name, lines in [("main.cf", settings), ("master.cf", services)]:
        (home / name).write_text("\n".join(lines) + "\n")
        # Postfix waits until a file that has just been written is a second old.
        os.utime(home / name, (0, 0))
    with serving([program, "-d", "-c", home], home, port) as address:
        assert agrees_with_s_client(pq, "smtp", address)["hybrid_groups"] == HYBRIDS
        pq("tls probe --require-pq --timeout 120 --starttls smtp", address, status=0 if flag else 1)


def test_postgresql(pq, home):
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb, port = found[-1] if found else support.missing("PostgreSQL"), free_port()
    (home / "server.pem").chmod(0o600)
    user = None if os.getuid() else "nobody"
    if user:
        for path in [home, *home.iterdir()]:
            shutil.chown(path, user)
    support.run(initdb, "--no-sync", "--no-locale", "data", cwd=home, user=user)
    line = (
        f"-D data -h 127.0.0.1 -p {port} -k {home} -F --ssl=on "
        f"--ssl_cert_file={home}/server.pem --ssl_key_file={home}/server.pem"
    )
    with serving([initdb.with_name("postgres"), *line.split()], home, port, user=user) as address:
        assert agrees_with_s_client(pq, "postgres", address)["version"] == "TLSv1.3"

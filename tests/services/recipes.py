"""docs/services.md, moved from a real machine to a folder and to loopback."""

import os
import re
import shutil
import socket
import subprocess
import time

import support

PAGE = (support.ROOT / "docs" / "services.md").read_text()
HYBRID = "X25519MLKEM768"
PORTS = "25|443|5432|6379|6432|8080|8443"
# A program that no recipe has reached must not read this machine's configuration.
STOCK = {"OPENSSL_CONF": "/dev/null", "no_proxy": "*"}


def block(name):
    note = rf"<!-- (?:file|not run): {name}\b[^\n]*-->"
    return re.search(rf"{note}\n```\w+\n(.*?)```", PAGE, re.DOTALL)[1]


def strict_settings(program):
    """What the table of "Refusing classical peers" lists for a program."""
    return re.findall("`(.*?)`", re.search(rf"^\| {program} \| (.*) \|$", PAGE, re.MULTILINE)[1])


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def wait_for(condition, what):
    """The first true result of `condition`."""
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.02)
    return result


class Machine:
    """Stands for the reader's machine: `folder/etc` is its /etc, and its ports are free ones."""

    def __init__(self, folder, prefix):
        self.folder, self.etc = folder, folder / "etc"
        self.path = f"{prefix}/bin:/usr/bin:/usr/sbin:{os.environ['PATH']}"
        self.config = self.etc / "pqhybrid/openssl.cnf"
        self.ports = {}
        self.certificates = 0
        self.issue("root", "-subj", "/CN=Root", "-addext", "basicConstraints=critical,CA:TRUE")
        self.renew_certificate()

    def port(self, documented):
        while documented not in self.ports:
            if (port := free_port()) not in self.ports.values():
                self.ports[documented] = port
        return self.ports[documented]

    def localize(self, text):
        text = re.sub(r"(listen |accept = |bind ):?(?=\d+\b(?!\.))", r"\1localhost:", text)
        text = re.sub(rf"(?<=[ :=])({PORTS})\b", lambda port: str(self.port(int(port[0]))), text)
        return text.replace("localhost", "127.0.0.1").replace("/etc/", f"{self.etc}/")

    def write(self, name, text):
        path = self.etc / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def commands(self, name):
        """The commands of a block, as an ordinary user can run them here."""
        text = self.localize(block(name)).strip().replace("sudo ", "")
        patient = re.sub("tls (probe|check)", r"\g<0> --timeout 120", text)
        return re.split(r"(?<![|\\])\n", patient)

    def shell(self, command, env=None, **options):
        assert "systemctl" not in command
        env = {**STOCK, "PATH": self.path, **(env or {})}
        bash = [shutil.which("bash"), "-euo", "pipefail", "-c", command]
        return support.run(*bash, env=env, cwd=self.folder, stdin=subprocess.DEVNULL, **options)

    def follow(self, name):
        for command in self.commands(name):
            self.shell(command)

    def issue(self, name, *options):
        (self.etc / "tls").mkdir(parents=True, exist_ok=True)
        line = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -config /dev/null"
        files = ["-keyout", f"{name}.key", "-out", f"{name}.pem"]
        support.run("openssl", *line.split(), *files, *options, env=STOCK, cwd=self.etc / "tls")

    def renew_certificate(self):
        """Returns its subject. A server that shows it has read its configuration again."""
        self.certificates += 1
        subject = f"CN=site-{self.certificates}"
        names = ["-subj", f"/{subject}", "-addext", "subjectAltName=IP:127.0.0.1"]
        self.issue("site", *names, "-CA", "root.pem", "-CAkey", "root.key")
        both = [(self.etc / "tls" / name).read_text() for name in ["site.pem", "site.key"]]
        self.write("tls/site-and-key.pem", "".join(both))
        return subject

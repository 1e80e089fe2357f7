"""TLS through the OpenSSL provider, against the same OpenSSL without it."""

import os
from pathlib import Path

from contenders import C_FLAGS
from harness import BUILD, PEERS, ROOT, STAGE, Worker, call
from report import Report

PROVIDER = "The OpenSSL provider"
HYBRID = "X25519MLKEM768"
MODULE = STAGE / "lib" / "ossl-modules" / "pqhybrid.so"
CONFIG = f"""openssl_conf = init
[init]
providers = providers
alg_section = algorithms
[providers]
default = default_provider
pqhybrid = pqhybrid_provider
[default_provider]
activate = 1
[pqhybrid_provider]
module = {MODULE}
activate = 1
[algorithms]
"""
SETTINGS = {
    "plain": "",
    "no-files": "[pqhybrid_provider]\nkey-files = no\n",
    "preferred": "default_properties = ?provider=pqhybrid\n",
}


class Host:
    """One OpenSSL, the system's or the one under `prefix`, with the worker built against it."""

    def __init__(self, report: Report, prefix: Path | None = None) -> None:
        self.report = report
        version = call(prefix / "bin" / "openssl" if prefix else "openssl", "version")
        self.name = " ".join(version.split()[:2])
        self.program = BUILD / f"provider-{prefix.name if prefix else 'system'}"
        flags = [*C_FLAGS, f"-I{ROOT}/tests/provider"]
        if prefix:
            flags += [f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib"]
        source = ROOT / "bench" / "provider" / "worker.c"
        call("cc", source, "-o", self.program, *flags, "-lssl", "-lcrypto")

    def alone(self, group: str) -> Worker:
        env = {"OPENSSL_CONF": os.devnull}
        return self.report.worker(self.name, self.program, group, "default", env=env)

    def with_provider(self, settings: str) -> Worker:
        config = BUILD / f"provider-{settings}.cnf"
        config.write_text(CONFIG + SETTINGS[settings])
        env = {"OPENSSL_CONF": config}
        return self.report.worker("pqhybrid", self.program, HYBRID, "pqhybrid", env=env)


def run(report: Report) -> None:
    report.section(PROVIDER)

    system = Host(report)
    classical = system.alone("X25519")
    for settings, remark in (("plain", ""), ("no-files", ", `key-files = no`")):
        ours = system.with_provider(settings)
        for operation, label, target in (
            ("handshake", "A hybrid handshake against a classical one", 0.97),
            ("roots", "Loading the system's root certificates", 0.9),
        ):
            mine, theirs = ours.doing(operation), classical.doing(operation)
            report.compare(label + remark, mine, [theirs], target, rounds=41)

    newest = Host(report, PEERS / "openssl-4.0")
    ours, native = newest.with_provider("preferred"), newest.alone(HYBRID)
    report.compare(
        f"{HYBRID} against OpenSSL's own", ours.doing("exchange"), [native.doing("exchange")], 1.5
    )
    report.compare(
        "A hybrid handshake against OpenSSL's own",
        ours.doing("handshake"),
        [native.doing("handshake")],
    )

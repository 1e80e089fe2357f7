"""TLS through the OpenSSL provider, against the same OpenSSL without it."""

import os
from pathlib import Path

from harness import BUILD, PEERS, ROOT, STAGE, Report, Worker, call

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
PREFER_OURS = "default_properties = ?provider=pqhybrid\n"
MAX_HANDSHAKE_COST = 1.10


class Host:
    """One OpenSSL, the system's or the one under `prefix`, with the worker built against it."""

    def __init__(self, report: Report, prefix: Path | None = None) -> None:
        self.report = report
        version = call(prefix / "bin" / "openssl" if prefix else "openssl", "version")
        self.name = " ".join(version.split()[:2])
        self.program = BUILD / f"provider-{prefix.name if prefix else 'system'}"
        flags = ["-O2", "-Wall", "-Wextra", "-Werror", f"-I{ROOT}/tests/provider"]
        if prefix:
            flags += [f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib"]
        source = ROOT / "bench" / "provider" / "worker.c"
        call("cc", source, "-o", self.program, *flags, "-lssl", "-lcrypto")

    def alone(self, group: str) -> Worker:
        name, env = f"{self.name} {group}", {"OPENSSL_CONF": os.devnull}
        return self.report.worker(name, self.program, group, "default", env=env)

    def with_provider(self, settings: str = "") -> Worker:
        config = self.program.with_suffix(".cnf")
        config.write_text(CONFIG + settings)
        name, env = f"pqhybrid {HYBRID}", {"OPENSSL_CONF": config}
        return self.report.worker(name, self.program, HYBRID, "pqhybrid", env=env)


def run(report: Report) -> None:
    report.section("The OpenSSL provider")

    system = Host(report)
    ours, classical = system.with_provider(), system.alone("X25519")
    report.compare(
        f"{system.name}: hybrid handshake against a classical one, both ends",
        ours.doing("handshake"),
        [classical.doing("handshake")],
        target=1 / MAX_HANDSHAKE_COST,
    )
    report.compare(
        f"{system.name}: loading the system's root certificates",
        ours.doing("roots", "with the provider"),
        [classical.doing("roots", "without")],
    )

    newest = Host(report, PEERS / "openssl-4.0")
    ours, native = newest.with_provider(PREFER_OURS), newest.alone(HYBRID)
    report.compare(
        f"{newest.name}: {HYBRID} key exchange, both ends",
        ours.doing("exchange"),
        [native.doing("exchange")],
        target=1.5,
    )
    report.compare(
        f"{newest.name}: whole hybrid handshake, both ends",
        ours.doing("handshake"),
        [native.doing("handshake")],
    )

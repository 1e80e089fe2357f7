"""Each server of the manual, started as its systemd unit would, from the machine's folder."""

import contextlib
import os
import pwd
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
import support
from services.recipes import STOCK, block, is_listening, strict_settings, wait_for

IS_ROOT = os.geteuid() == 0
UNITS = Path("/lib/systemd/system")


@contextlib.contextmanager
def background(command, port, env, **options):
    """Waits until the command listens. Afterwards, ends it and all that it started."""
    words = [str(word) for word in command]
    env = {name: str(value) for name, value in {**os.environ, **env}.items()}
    options |= {"env": env, "stdin": subprocess.DEVNULL, "start_new_session": True}

    def ready():
        assert process.poll() is None, f"{words} has exited"
        return is_listening(port)

    with subprocess.Popen(words, **options) as process:
        try:
            wait_for(ready, words)
            yield process
        finally:
            # Asked nicely first, so that it gives back its shared memory and semaphores.
            process.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(60)
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    wait_for(lambda: not is_listening(port), f"the end of {words}")


class Daemon:
    recipe: str
    title: str
    documented_port = 443
    starttls = ()
    reload_signal = signal.SIGHUP

    def __init__(self, machine):
        self.machine, self.folder = machine, machine.folder
        self.port = machine.port(self.documented_port)
        self.site = machine.localize(block(f"{self.recipe}/site"))
        self.running = contextlib.ExitStack()
        self.env = STOCK

    @property
    def unit(self):
        return self.recipe

    def configure(self, settings="", upstream=None):
        """Writes the recipe's lines, with what any installation has around them."""
        raise NotImplementedError

    def command(self):
        raise NotImplementedError

    def refuse_classical_peers(self):
        settings = strict_settings(self.title)
        for setting in settings:
            self.site = re.sub(rf"(?m)^ *{setting.split()[0]} .*\n", "", self.site)
        self.configure("\n".join(settings))

    def follow(self, step):
        for command in self.machine.commands(f"{self.recipe}/{step}"):
            if command.startswith("systemctl "):
                self.systemctl(*command.split()[1:])
            else:
                self.machine.shell(command)

    def probe(self, *options):
        """The exit status of the recipe's proof."""
        proof = self.machine.commands(f"{self.recipe}/on")[-1]
        assert proof.startswith("pqhybrid tls probe ")
        done = self.machine.shell(" ".join([proof, *options]), check=False)
        print(done.stdout, done.stderr)
        return done.returncode

    def systemctl(self, *words):
        unit_file = re.sub("@.*", "@", self.unit) + ".service"
        if words == ("daemon-reload",):
            drop_ins = (self.machine.etc / "systemd/system").glob(f"{self.unit}.service.d/*.conf")
            text = "".join(path.read_text() for path in drop_ins)
            self.env = STOCK | dict(re.findall(r"(?m)^Environment=(\w+)=(.*)", text))
        elif words == ("restart", self.unit):
            if not (UNITS / unit_file).exists():
                support.missing(unit_file)
            self.stop()
            self.start()
        else:
            assert words == ("disable", "--now", self.unit)
            self.stop()

    def start(self):
        started = background(self.command(), self.port, self.env, cwd=self.folder)
        self.process = self.running.enter_context(started)

    def stop(self):
        self.running.close()

    def reload(self):
        self.process.send_signal(self.reload_signal)


class Nginx(Daemon):
    recipe = title = "nginx"

    def configure(self, settings="", upstream=None, main=True):
        if upstream:
            settings += f"location / {{ proxy_pass https://127.0.0.1:{upstream}; }}"
        kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        text = f"""
            {block("nginx/main") if main else ""}
            pid nginx.pid;
            error_log stderr;
            events {{}}
            http {{
                access_log off;
                {"".join(f"{kind}_temp_path {kind};" for kind in kinds)}
                {self.site.rstrip().removesuffix("}")} {settings} }}
            }}"""
        self.file = self.machine.write("nginx/nginx.conf", text)

    def command(self):
        return [support.program("nginx"), "-p", self.folder, "-c", self.file, "-e", "stderr"]

    def master(self):
        path = self.folder / "nginx.pid"
        with contextlib.suppress(FileNotFoundError, ValueError):
            return int(path.read_text())

    def start(self):
        """As a daemon, because nginx ignores a binary upgrade while its parent lives."""
        command = [str(word) for word in self.command()]
        subprocess.run(command, env={**os.environ, **self.env}, check=True)
        self.running.callback(self.terminate, wait_for(self.master, "nginx's pid"))

    def terminate(self, first_master):
        """Later masters stay in the process group of the first."""
        os.killpg(first_master, signal.SIGKILL)
        (self.folder / "nginx.pid").unlink(missing_ok=True)
        wait_for(lambda: not is_listening(self.port), "the end of nginx")

    def reload(self):
        os.kill(self.master(), signal.SIGHUP)

    def upgrade(self):
        """What Debian's package does to a running nginx."""
        old = self.master()
        os.kill(old, signal.SIGUSR2)
        wait_for(lambda: self.master() not in [old, None], "a new master")
        os.kill(old, signal.SIGQUIT)
        wait_for(lambda: not (self.folder / "nginx.pid.oldbin").exists(), "the old master's end")


class HAProxy(Daemon):
    recipe, title = "haproxy", "HAProxy"
    reload_signal = signal.SIGUSR2

    def configure(self, settings="", upstream=None):
        backend = f"server one 127.0.0.1:{upstream} ssl ca-file {self.machine.etc}/tls/root.pem"
        text = f"""
            global
                maxconn 100
                {settings}
            defaults
                timeout connect 2m
                timeout client 2m
                timeout server 2m
                mode http
            {self.site}
                default_backend upstream
            backend upstream
                {backend if upstream else ""}\n"""
        self.file = self.machine.write("haproxy/haproxy.cfg", text)

    def command(self):
        return [support.program("haproxy"), "-W", "-db", "-f", self.file]

    def reload(self):
        # The master listens before it handles signals, and until then this one would be lost.
        status = Path(f"/proc/{self.process.pid}/status")

        def handled():
            caught = int(re.search(r"SigCgt:\s*(\w+)", status.read_text())[1], 16)
            return caught >> (self.reload_signal - 1) & 1

        wait_for(handled, "HAProxy's master")
        super().reload()


class Apache(Daemon):
    recipe, title = "apache2", "Apache"
    reload_signal = signal.SIGUSR1

    def configure(self, settings="", upstream=None):
        if upstream:
            settings += "SSLProxyEngine on\nSSLProxyCheckPeerName off\n"
            settings += f"ProxyPass / https://127.0.0.1:{upstream}/"
        modules = "".join(
            f"LoadModule {name}_module /usr/lib/apache2/modules/mod_{name}.so\n"
            for name in ["mpm_event", "authz_core", "ssl", "proxy", "proxy_http"]
        )
        site = self.site.replace("</VirtualHost>", f"{settings}\n</VirtualHost>")
        text = f"""
            {modules}
            ServerName 127.0.0.1
            Listen 127.0.0.1:{self.port}
            DefaultRuntimeDir {self.folder}
            PidFile apache2.pid
            ErrorLog "|/bin/cat"
            StartServers 1
            {"User nobody" if IS_ROOT else ""}
            {"Group nogroup" if IS_ROOT else ""}
            {site}"""
        self.file = self.machine.write("apache2/apache2.conf", text)

    def command(self):
        return [support.program("apache2"), "-d", self.folder, "-f", self.file, "-DFOREGROUND"]


class Redis(Daemon):
    recipe, title = "redis-server", "Redis"
    documented_port = 6379

    def configure(self, settings=""):
        text = f'bind 127.0.0.1\nsave ""\n{self.site}{settings}\n'
        self.file = self.machine.write("redis/redis.conf", text)

    def command(self):
        return [support.program("redis-server"), self.file]

    def cli(self, port, *words):
        tls = self.machine.etc / "tls"
        command = [support.program("redis-cli"), "-e", "-h", "127.0.0.1", "-p", port, "--tls"]
        command += ["--cacert", tls / "root.pem", "--cert", tls / "root.pem"]
        return support.run(*command, "--key", tls / "root.key", *words, env=self.env).stdout

    def reload(self):
        """Redis has no reload, but sets TLS up afresh when it is given a certificate."""
        self.cli(self.port, "config", "set", "tls-cert-file", self.machine.etc / "tls/site.pem")


class Postfix(Daemon):
    """Relays mail to `upstream`. A second port takes mail, and discards it."""

    recipe, title = "postfix", "Postfix"
    documented_port = 25
    starttls = ("-starttls", "smtp")
    QUEUES = "active bounce defer deferred incoming private public"

    def configure(self, settings="", upstream=None):
        if not IS_ROOT:
            pytest.skip("only root can start Postfix")
        support.program("postfix")
        queue = self.folder / "queue"
        (queue / "pid").mkdir(parents=True, exist_ok=True)
        for folder in [self.folder / "data", *(queue / name for name in self.QUEUES.split())]:
            folder.mkdir(exist_ok=True)
            shutil.chown(folder, "postfix")
        self.sink = self.machine.port("sink")
        main = f"""
            compatibility_level = 3.6
            queue_directory = {queue}
            data_directory = {self.folder}/data
            maillog_file = {self.folder}/mail.log
            maillog_file_prefixes = {self.folder}
            myhostname = relay.test
            inet_interfaces = 127.0.0.1
            inet_protocols = ipv4
            mynetworks = 127.0.0.1
            mydestination =
            alias_maps =
            smtpd_peername_lookup = no
            smtp_dns_support_level = disabled
            relayhost = [127.0.0.1]:{upstream or self.sink}
            smtp_tls_security_level = may
            smtpd_tls_security_level = may
            smtpd_tls_chain_files = {self.machine.etc}/tls/site.key {self.machine.etc}/tls/site.pem
            {self.site}
            {settings}"""
        # The daemons that speak TLS are in a chroot, as on Debian.
        master = f"""
            127.0.0.1:{self.port} inet n - y - - smtpd
            127.0.0.1:{self.sink} inet n - y - - smtpd -o content_filter=discard:
            smtp unix - - y - - smtp
            tlsmgr unix - - y 1000? 1 tlsmgr
            cleanup unix n - n - 0 cleanup
            qmgr unix n - n 300 1 qmgr
            rewrite unix - - n - - trivial-rewrite
            proxymap unix - - n - - proxymap
            discard unix - - n - - discard
            postlog unix-dgram n - n - 1 postlogd"""
        for name, text in [("main.cf", main), ("master.cf", master)]:
            path = self.machine.write(f"postfix/{name}", re.sub(r"(?m)^ +", "", text) + "\n")
            # Postfix waits while a file is so new that someone may still be writing it.
            os.utime(path, (0, 0))

    def command(self):
        return ["/usr/lib/postfix/sbin/master", "-c", self.machine.etc / "postfix", "-d"]


class Stunnel(Daemon):
    recipe = title = "stunnel"
    instance = "site"

    @property
    def unit(self):
        return f"stunnel@{self.instance}"

    def configure(self, settings=""):
        text = f"syslog = no\n{self.site}{settings}\n"
        self.file = self.machine.write(f"stunnel/{self.instance}.conf", text)

    def command(self):
        return [support.program("stunnel4"), self.file]


class PostgresTunnel(Stunnel):
    recipe = instance = "postgresql"
    documented_port = 6432
    starttls = ("-starttls", "postgres")


class Postgres:
    """A cluster that takes TLS and plain text, with a password, as Debian's does."""

    PASSWORD = "only for this test"

    def __init__(self, folder):
        found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        self.bin = found[0].parent if found else support.missing("postgresql")
        self.folder, self.data = folder, folder / "data"
        nobody = pwd.getpwnam("nobody")
        self.user = {"user": nobody.pw_uid, "group": nobody.pw_gid} if IS_ROOT else {}
        (folder / "password").write_text(self.PASSWORD)
        self.give(folder, folder / "password")
        initdb = [self.bin / "initdb", "--no-sync", "--no-locale", "-U", "postgres", self.data]
        initdb += ["--auth=scram-sha-256", "--pwfile=password"]
        support.run(*initdb, env=STOCK, cwd=folder, **self.user)
        self.login = {"PGUSER": "postgres", "PGPASSWORD": self.PASSWORD, "PSQLRC": "/dev/null"}

    def give(self, *paths):
        for path in paths if self.user else []:
            shutil.chown(path, **self.user)

    @contextlib.contextmanager
    def serving(self, machine, env):
        port = machine.port(5432)
        for ours, its in [("site.pem", "server.crt"), ("site.key", "server.key")]:
            self.give(shutil.copy(machine.etc / "tls" / ours, self.data / its))
        command = [self.bin / "postgres", "-D", self.data, "-h", "127.0.0.1", "-p", port]
        command += ["-k", "", "-c", "ssl=on", "-c", "fsync=off"]
        with background(command, port, env, cwd=self.folder, **self.user):
            ready = [self.bin / "pg_isready", "-h", "127.0.0.1", "-p", port]
            wait_for(lambda: support.run(*ready, check=False).returncode == 0, "PostgreSQL")
            yield port

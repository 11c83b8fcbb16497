"""A real JupyterHub on loopback, set up as docs/hub.md says, with ordinary users who exist only for the test."""

import contextlib
import os
import secrets
import shutil
import socket
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

import requests

from tests.courses import run
from tests.lessons import ROOT

NOBODY = 65534
STAFF, STUDENTS = ("instructor", "assistant"), ("ada", "ben")


def shared_python():
    """This version of Python, where an ordinary user can run it."""
    for python in (sys._base_executable, f"/usr/bin/python3.{sys.version_info.minor}"):
        with contextlib.suppress(OSError):
            if subprocess.run([python, "-c", ""], user=NOBODY, check=False).returncode == 0:
                return python
    return None


def obstacle():
    if os.geteuid() != 0 or not shutil.which("useradd"):
        return "creating users needs root and useradd"
    if not shutil.which("configurable-http-proxy"):
        return "JupyterHub needs configurable-http-proxy on the PATH"
    return "" if shared_python() else "needs this version of Python where every user can run it"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def link_or_copy(source, target):
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)


class Hub:
    def __init__(self, base):
        self.base, tag = base, secrets.token_hex(2)
        self.logins = {role: f"{role}{tag}" for role in STAFF + STUDENTS}
        self.group, self.course = f"staff{tag}", base / "courses/trees"
        self.url, self.tokens = f"http://127.0.0.1:{free_port()}", {"admin": secrets.token_hex(16)}

    def add_users(self, undo):
        run(self.base, "groupadd", self.group)
        undo.callback(run, self.base, "groupdel", self.group)
        for role, login in self.logins.items():
            run(
                self.base,
                "useradd",
                "--no-log-init",
                "-m",
                "-d",
                self.base / role,
                *["-G", self.group] * (role in STAFF),
                login,
            )
            undo.callback(run, self.base, "userdel", "--force", login)
            (self.base / role).chmod(0o700)

    def install(self):
        """Two environments, which share the test's own libraries. Only the staff's has this project."""
        libraries = self.base / "site-packages"
        ours = shutil.ignore_patterns("*tree_course*", "autograder", "course_lib", "playwright", "mypy*", "debugpy")
        shutil.copytree(sysconfig.get_path("purelib"), libraries, ignore=ours, copy_function=link_or_copy)
        (self.base / "exchange").mkdir()
        (self.base / "exchange").chmod(0o777)
        for name in ("students", "staff"):
            environment = self.base / name
            run(self.base, shared_python(), "-m", "venv", "--without-pip", environment)
            (own,) = environment.glob("lib/*/site-packages")
            (own / "libraries.pth").write_text(str(libraries))
            shutil.copytree(Path(sys.prefix, "share"), environment / "share", copy_function=link_or_copy)
            shutil.copytree(Path(sys.prefix, "etc"), environment / "etc")
            settings = f"c.Exchange.root = {str(self.base / 'exchange')!r}\nc.Exchange.path_includes_course = True\n"
            (environment / "etc/jupyter/nbgrader_config.py").write_text(settings)
        for source, target in {
            "autograder": "autograder",
            "course_lib": "course_lib",
            "source": "autograder/shipped/source",
        }.items():
            shutil.copytree(ROOT / source, own / target)
        shutil.copy(ROOT / "nbgrader_config.py", own / "autograder/shipped")
        self.course.mkdir(parents=True)
        shutil.chown(self.course, self.logins["instructor"], self.group)

    def close_staff_environment(self):
        shutil.chown(self.base / "staff", group=self.group)
        (self.base / "staff").chmod(0o750)

    def python(self, role, *arguments, folder=None, fails=False):
        """In that user's own terminal."""
        environment = self.base / ("staff" if role in STAFF else "students")
        user = {"user": self.logins[role], "group": self.logins[role], "extra_groups": [self.group] * (role in STAFF)}
        variables = {"HOME": str(self.base / role), "PATH": f"{environment}/bin:/usr/bin:/bin", "LANG": "C.UTF-8"}
        return run(
            folder or self.base / role, environment / "bin/python", *arguments, env=variables, fails=fails, **user
        )

    def treecourse(self, role, *arguments):
        return self.python(role, "-m", "autograder", *arguments, folder=self.course)

    def start(self, undo):
        logins, port = self.logins, free_port()
        service = {
            "name": "formgrader", "url": f"http://127.0.0.1:{port}", "user": logins["instructor"], "cwd": str(self.course),
            "command": [f"{self.base}/staff/bin/python", "-m", "jupyterhub.singleuser"],
        }  # fmt: skip
        roles = [
            {"name": "staff", "groups": ["staff"], "scopes": ["access:services!service=formgrader"]},
            {"name": "tests", "services": ["tests"], "scopes": ["admin:users", "admin:servers", "tokens"]},
        ]
        settings = {
            "JupyterHub.bind_url": self.url,
            "JupyterHub.hub_bind_url": f"http://127.0.0.1:{free_port()}",
            "ConfigurableHTTPProxy.api_url": f"http://127.0.0.1:{free_port()}",
            "JupyterHub.authenticator_class": "null",
            "Authenticator.allowed_users": set(logins.values()),
            "JupyterHub.load_groups": {"staff": {"users": [logins[role] for role in STAFF]}},
            "JupyterHub.load_roles": roles,
            "JupyterHub.services": [service, {"name": "tests", "api_token": self.tokens["admin"]}],
            "Spawner.cmd": [f"{self.base}/students/bin/python", "-m", "jupyterhub.singleuser"],
            "Spawner.env_keep": [],
            "Spawner.environment": {"PATH": f"{self.base}/students/bin:/usr/bin:/bin", "LANG": "C.UTF-8"},
            "Spawner.http_timeout": 120,
        }
        (private := self.base / "hub").mkdir(mode=0o700)
        (private / "jupyterhub_config.py").write_text(
            "".join(f"c.{name} = {value!r}\n" for name, value in settings.items())
        )
        environment = os.environ | {"NODE_PATH": "/usr/share/nodejs"}  # where Debian keeps the proxy's libraries
        process = undo.enter_context(
            subprocess.Popen([sys.executable, "-m", "jupyterhub"], cwd=private, env=environment)
        )
        undo.callback(process.terminate)
        self.wait_for("admin", "/hub/api/users")
        for role, login in logins.items():
            self.tokens[role] = self.ask("admin", "POST", f"/hub/api/users/{login}/tokens").json()["token"]
        for role in STUDENTS:
            self.ask("admin", "POST", f"/hub/api/users/{logins[role]}/server")
        for role in STUDENTS:
            self.wait_for(role, f"/user/{logins[role]}/api/status")
        self.wait_for("instructor", "/services/formgrader/formgrader/api/status")

    def ask(self, role, method, path, **options):
        with requests.Session() as session:
            session.trust_env = False  # no proxy: everything stays on loopback
            headers = {"Authorization": f"token {self.tokens[role]}"}
            return session.request(
                method, self.url + path, headers=headers, timeout=120, allow_redirects=False, **options
            )

    def wait_for(self, role, path):
        deadline = time.monotonic() + 120
        while time.monotonic() < deadline:
            with contextlib.suppress(requests.ConnectionError):
                if self.ask(role, "GET", path).status_code == 200:
                    return
            time.sleep(0.3)
        raise TimeoutError(path)


@contextlib.contextmanager
def installed_hub():
    with contextlib.ExitStack() as undo:
        hub = Hub(Path(undo.enter_context(tempfile.TemporaryDirectory())))
        hub.base.chmod(0o755)
        hub.add_users(undo)
        hub.install()
        yield hub, lambda: hub.start(undo)

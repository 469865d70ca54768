"""The programs that cortexd knows by name, and their versions as printed. The table is the allowlist of commands.

Each command here prints its version and exits, without the network. A program that is not here is never run.
"""

import re
from dataclasses import dataclass

_PLAIN = """
    ack ag age ansible aria2c asdf atuin autoconf awk bash biome bison black borg borgmatic brew btop buildah bun
    bundle cabal cargo ccache certbot chezmoi clang claude cloudflared cmake codex composer conda crystal ctags curl
    dart delta deno direnv docker docker-compose dotnet duckdb dust elixir emacs entr esbuild eslint exa eza
    fastfetch ffsend fish flac flake8 flatpak fnm fswatch fzf gawk gcc gdb gem gh ghc git git-lfs
    gitleaks glab gnuplot gojq golangci-lint gpg grep hadolint hatch hledger htop hyperfine ipython isort jekyll jj
    jpegoptim jq julia jupyter just lame lazydocker lazygit ldd lftp lldb make mamba mediainfo meson micromamba mise
    mkcert mlr mosh mpv mutt mypy nano ncdu neofetch neomutt nim ninja nix nmap npm npx nu ocaml ocrmypdf ollama
    optipng pandoc parallel pdflatex pdm perl pgcli php pipenv pipx pngquant pnpm podman poetry pre-commit prettier
    protoc pyenv pylint pytest qpdf ranger rbenv rclone restic rsync ruby ruff rustup scons sed shellcheck
    shfmt skopeo sox sqlfluff starship stow svn swift syncthing tailscale tar tectonic terraform tesseract tig tofu
    tokei tox tree typst uv uvx vale valgrind vim volta watchexec weechat wget xelatex xh xz yamllint yarn yazi
    youtube-dl yq yt-dlp zellij zoxide zsh zstd
"""
# Known to be commands, but their version command is slow, has side effects or may use the network.
_NEVER_RUN = """
    7z act adb aider argocd autossh az bazel colima cwebp dig doctl eksctl ffplay flutter fly flyctl gcloud gradle
    gsutil heroku hg htpasswd iperf3 istioctl k3s k9s kind kubectx kustomize latexmk lsof minikube mtr mvn netlify
    ngrok nvcc nvidia-smi op packer pg_dump pulumi pyright rar sbt scala screen socat sops sshfs strace supabase
    tcpdump terragrunt tldr trivy twine unrar unzip vagrant vault vercel virsh watchman wg whisper wkhtmltopdf
    wrangler xclip xdotool zip
"""
_NICKNAMES = {
    "homebrew": "brew",
    "gnupg": "gpg",
    "opentofu": "tofu",
    "maven": "mvn",
    "nushell": "nu",
    "aria2": "aria2c",
}

_ORDINARY = """
    act age bat black bundle claude codex convert crystal dart delta dig dot dust fish fly gem go gs hatch helix
    http just kind lame make nano ninja nu op parallel ranger screen stow tar tree vale vault whisper zip
"""
ORDINARY_WORDS = frozenset(_ORDINARY.split())
"""Names that are more often something else, so that only a clear context makes them programs."""


_NUMBERS = re.compile(r"\d{1,9}(?:\.\d{1,9}){0,3}")
_DOTTED = re.compile(r"(?<![\d.])\d{1,9}(?:\.\d{1,9}){1,3}")
_STATED = re.compile(r'(?:Distrib |^(?:openjdk|java)(?: version)? "?)(\d{1,9}(?:\.\d{1,9}){0,3})')
_NOISE = re.compile(r"warn|deprecat|picked up|notice", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Program:
    commands: tuple[str, ...]
    """Any of these on PATH means that it is installed."""
    names: tuple[str, ...] = ()
    """What else people call it, in lower case."""
    version_arguments: tuple[str, ...] | None = ("--version",)
    server: bool = False
    """It is often in a container or on another host, and its client's version may differ."""


PROGRAMS = (
    *(Program((command,)) for command in _PLAIN.split()),
    *(Program((command,), version_arguments=None) for command in _NEVER_RUN.split()),
    Program(("python3", "python"), ("cpython", "py")),
    Program(("pip3", "pip")),
    Program(("node", "nodejs"), ("node.js",)),
    Program(("rustc",), ("rust",)),
    Program(("go",), ("golang",), ("version",)),
    Program(("java",), ("jdk", "openjdk", "jre", "temurin"), ("-version",)),
    Program(("tsc",), ("typescript",)),
    Program(("g++",)),
    Program(("zig",), version_arguments=("version",)),
    Program(("lua",), version_arguments=("-v",)),
    Program(("nvim",), ("neovim",)),
    Program(("hx", "helix")),
    Program(("rg",), ("ripgrep",)),
    Program(("fd", "fdfind"), ("fd-find",)),
    Program(("bat", "batcat")),
    Program(("http", "httpie")),
    Program(("aws",), ("awscli", "aws-cli")),
    Program(("magick", "convert"), ("imagemagick",)),
    Program(("dot",), ("graphviz",), ("-V",)),
    Program(("gs",), ("ghostscript",)),
    Program(("pdftotext",), ("poppler", "poppler-utils"), ("-v",)),
    Program(("exiftool",), version_arguments=("-ver",)),
    Program(("ffmpeg",), version_arguments=("-version",)),
    Program(("ffprobe",), version_arguments=("-version",)),
    Program(("tmux",), version_arguments=("-V",)),
    Program(("ssh",), ("openssh",), ("-V",)),
    Program(("openssl",), version_arguments=("version",)),
    Program(("hugo",), version_arguments=("version",)),
    Program(("helm",), version_arguments=("version",)),
    Program(("kubectl",), version_arguments=("version", "--client")),
    Program(("sqlite3",), ("sqlite",)),
    Program(("postgres", "psql", "pg_ctl"), ("postgres", "postgresql"), server=True),
    Program(("mysqld", "mysql"), ("mysql",), server=True),
    Program(("mariadbd", "mariadb"), ("mariadb",), server=True),
    Program(("redis-server", "redis-cli"), ("redis",), server=True),
    Program(("mongod", "mongosh"), ("mongodb", "mongo"), server=True),
    Program(("memcached",), server=True),
    Program(("nginx",), version_arguments=("-v",), server=True),
    Program(("caddy",), version_arguments=("version",), server=True),
)
_BY_NAME = {name: program for program in PROGRAMS for name in (*program.commands, *program.names)}


_BY_NAME |= {nickname: _BY_NAME[command] for nickname, command in _NICKNAMES.items()}


def known_program(name: str) -> Program | None:
    """By command or by name, in any case. `python3.12` and `gcc-13` are commands of their own."""
    name = name.lower()
    stem = name.rstrip("0123456789.").removesuffix("-")
    if name in _BY_NAME or stem not in ("python", "pip", "gcc", "g++", "clang", "php", "ruby"):
        return _BY_NAME.get(name)
    return Program((name,))


def commands_for(name: str) -> tuple[str, ...]:
    """The commands to look for, with the one that was named first."""
    program = known_program(name)
    commands = program.commands if program else (name, name.lower())
    return tuple(dict.fromkeys(sorted(commands, key=lambda command: command != name)))


def printed_version(output: str) -> str | None:
    """From the first line with a digit in it: later lines give the versions of compilers and libraries."""
    lines = (line for line in output.splitlines() if _NUMBERS.search(line) and not _NOISE.search(line))
    line = next(lines, "")
    if stated := _STATED.search(line):
        return stated[1]
    dotted = _DOTTED.search(line)
    return dotted[0] if dotted else None


def satisfies(version: str, wanted: str, program: str = "") -> bool:
    """`3.11` and `3.x` are prefixes; `18+`, `>=18`, `<4`, `^18.2`, `~3.11.2` and `18-20` are ranges."""
    actual, *_ = _numbers(version, program) or [()]
    bounds = _numbers(wanted, program)
    if not bounds:
        return False
    bound, head = bounds[0], _head(actual, len(bounds[0]))
    if len(bounds) > 1:
        return head >= bound and _head(actual, len(bounds[1])) <= bounds[1]
    if wanted.endswith("+") or wanted.startswith((">=", "≥")):
        return head >= bound
    match wanted[0]:
        case ">":
            return _head(actual, 4) > _head(bound, 4)
        case "<" | "≤":
            return head < bound if wanted[0] == "<" and wanted[1] != "=" else head <= bound
        case "^" | "~":
            fixed = min(len(bound), 1 if wanted[0] == "^" else 2)
            return head >= bound and head[:fixed] == bound[:fixed]
    return head == bound


def is_range(wanted: str) -> bool:
    return not wanted[0].isdigit() or wanted.endswith("+") or "-" in wanted


def upgraded(wanted: str, version: str) -> str | None:
    """`version` as precisely as `wanted` was written, or None unless it is an upgrade of that.

    22.3.0 is `22` to a note that said `18`, so that the note outlives the next patch release.
    """
    if is_range(wanted) or not satisfies(version, f">{wanted}"):
        return None
    parts, written = version.split("."), wanted.split(".")
    return ".".join(old if old in "xX*" else new for new, old in zip(parts, written, strict=False))


def _numbers(text: str, program: str) -> list[tuple[int, ...]]:
    versions = [tuple(map(int, found.split("."))) for found in _NUMBERS.findall(text)]
    # Java 8 calls itself 1.8.
    return [version[1:] if program == "java" and version[0] == 1 and version[1:] else version for version in versions]


def _head(version: tuple[int, ...], length: int) -> tuple[int, ...]:
    return (*version, 0, 0, 0, 0)[:length]

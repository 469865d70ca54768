"""The programs that cortexd knows by name. This table is also the allowlist of version commands.

Each command here prints its version and exits, without the network. A program that is not here is never run.
"""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Program:
    commands: tuple[str, ...]
    """Any of these on PATH means that it is installed."""
    names: tuple[str, ...] = ()
    """What else people call it, in lower case."""
    version_arguments: tuple[str, ...] | None = ("--version",)
    server: bool = False
    """It is often in a container or on another host, and its client's version may differ."""


_PLAIN = """
    age ansible aria2c asdf autoconf awk bash biome black borg brew btop bun bundle cabal cargo ccache certbot
    chezmoi claude clang cloudflared cmake codex composer conda curl dart delta deno direnv docker docker-compose
    dotnet duckdb dust elixir emacs entr esbuild eslint exa eza fastfetch fish flake8 flatpak fnm fzf gawk gcc gdb gem
    gh ghc git git-lfs glab gnuplot golangci-lint gpg grep hatch htop hyperfine ipython isort jj jq julia jupyter
    just lazygit ldd make mamba meson micromamba mise mosh mpv mutt mypy nano ncdu neofetch neomutt ninja nix nmap npm
    npx nu ollama pandoc parallel pdflatex pdm perl php pipenv pipx pnpm podman poetry pre-commit prettier protoc
    pyenv pytest qpdf rbenv rclone restic rsync ruby ruff rustup sed shellcheck shfmt sox starship stow swift
    syncthing tailscale tar terraform tesseract tig tofu tox tree typst uv uvx valgrind vim volta wget xelatex xz
    yarn yq yt-dlp zellij zoxide zsh zstd
"""
# Known to be commands, but their version command is slow, has side effects or may use the network.
_NEVER_RUN = """
    adb az bazel colima doctl flutter flyctl gcloud gradle heroku k3s k9s kind lsof minikube mvn ngrok packer pulumi
    pyright sbt scala screen socat sops sshfs strace tcpdump tldr unzip vagrant vault vercel whisper wrangler xclip
    xdotool zip
"""
PROGRAMS = (
    *(Program((command,)) for command in _PLAIN.split()),
    *(Program((command,), version_arguments=None) for command in _NEVER_RUN.split()),
    Program(("python3", "python"), ("cpython",)),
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
    Program(("postgres", "psql", "pg_ctl"), ("postgresql",), server=True),
    Program(("mysqld", "mysql"), server=True),
    Program(("mariadbd", "mariadb"), server=True),
    Program(("redis-server", "redis-cli"), ("redis",), server=True),
    Program(("mongod", "mongosh"), ("mongodb", "mongo"), server=True),
    Program(("memcached",), server=True),
    Program(("nginx",), version_arguments=("-v",), server=True),
    Program(("caddy",), version_arguments=("version",), server=True),
)
_NICKNAMES = {
    "homebrew": "brew",
    "gnupg": "gpg",
    "opentofu": "tofu",
    "maven": "mvn",
    "nushell": "nu",
    "aria2": "aria2c",
}
_BY_NAME = {name: program for program in PROGRAMS for name in (*program.commands, *program.names)}
_BY_NAME |= {nickname: _BY_NAME[command] for nickname, command in _NICKNAMES.items()}

_ORDINARY = """
    age bat black bundle claude codex convert dart delta dot dust fish gem go gs hatch helix http just kind make nano
    ninja nu parallel screen stow tar tree vault whisper zip
"""
ORDINARY_WORDS = frozenset(_ORDINARY.split())
"""Names that are more often something else, so that only a clear context makes them programs."""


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

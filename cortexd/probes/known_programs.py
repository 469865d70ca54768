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
    act age bat black bundle claude codex convert crystal dart delta dig dot dust fish fly gem go gs hatch helix
    http just kind lame make nano ninja nu op parallel ranger screen stow tar tree vale vault whisper zip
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

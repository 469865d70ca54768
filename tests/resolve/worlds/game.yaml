# A game studio, where many questions share words with a passage that does not answer them. Model-written and model-labelled.
programs: {cargo: cargo 1.79.0 (ffa9cf99a 2024-06-03), rustc: rustc 1.79.0 (129f3b996 2024-06-10), java: 'openjdk version "21.0.3" 2024-04-16', make: GNU Make 4.3}
files:
  .hermes/memories/MEMORY.md: |
    The matchmaking server uses port {open}.
    §
    Chose Bevy instead of Godot as we wanted the whole game in Rust.
    §
    Rollback netcode didn't work out: the physics is not deterministic across CPUs.
    §
    Playtests happen on Thursdays in the Discord voice channel.
    §
    The Steam build is uploaded by Keiko.
    §
    We plan to try procedural music one day.
    §
    Save files are RON, compressed with zstd.
    §
    The old leaderboard ran on port {closed} until it was shut down.
    §
    Art assets are tracked with Git LFS because they exceed 2 GB.
  .hermes/memories/USER.md: |
    Prefers code first, explanation after.
    §
    Colour-blind (deuteranopia): avoid red and green in charts.
    §
    Works on Arch Linux with the Helix editor.
  .hermes/memories/checkpoints/sprint.md: |
    Completed: gamepad remapping screen, boss two hitboxes.
    Decided to cap the frame rate at 144 to stop the coil whine on laptops.
    TODO: localise the tutorial.
  project/README.md: |
    # Starfall
    ## Building
    `cargo build --release` builds the game. The first build takes ten minutes.
    ## Mods
    Mods are Lua scripts, loaded from the mods folder in alphabetical order.
    ## Troubleshooting
    A black screen at startup means that the Vulkan driver is missing.
  project/SECURITY.md: |
    Mods run in a sandbox with no file or network access.
    Send reports of exploits to keiko@starfall.example.
  project/Cargo.toml: |
    [package]
    name = "starfall"
    version = "0.9.2"
    [dependencies]
    bevy = "0.14"
  project/server.ini: "max_players = 12\ntick_rate = 64\n"
  project/assets/credits.txt: "Music by Ines\n"
questions: |
  Is Java on this computer? | live | 21.0.3
  Is make installed? | live | 4.3
  What Rust version do I have? | live | 1.79.0
  Which version of Java does Keiko have? | live | -
  What is the latest version of cargo? | | -
  Which version of bevy is in Cargo.toml? | live | 0.14
  Is Godot installed on the build server? | live | -
  What port does matchmaking use? | live | {open}
  What port does the voice server use? | live | -
  What port is the leaderboard on? | live | -
  What is the tick rate? | | 64
  What is max_players set to? | live | 12
  What is the minimum number of players? | | -
  What does assets/credits.txt say? | live | ines
  Why are we using Bevy? | memory | whole game in rust
  Why is the frame rate capped? | memory | coil whine
  Why do we use Git LFS? | memory | 2 gb
  Why did we choose zstd? | memory | -
  Why are playtests on Thursdays? | memory | -
  Why did we choose Lua for mods? | memory | -
  Why did we choose Rust? | memory | -
  Did we try rollback netcode? | memory | deterministic
  Did we try procedural music? | memory | -
  Did we try Steam Workshop? | memory | -
  Which colours should I avoid in charts? | memory | red and green
  What OS is the user on? | memory | arch
  What is the user's favourite colour? | memory | -
  Which code formatter does the user prefer? | memory | -
  What did we finish this sprint? | memory | gamepad
  How did the last session end? | memory | gamepad
  How do I build the game? | docs | cargo build --release
  How are mods loaded? | docs | alphabetical
  How do I publish a mod? | docs | -
  How do I build for Android? | docs | -
  Can mods access the network? | | sandbox
  Who do I tell about an exploit? | docs | keiko@starfall.example
  Is there a bug bounty? | docs | -
  Why do I get a black screen at startup? | live | vulkan
  When are playtests? | | thursdays
  How many people come to playtests? | | -
  Who uploads the Steam build? | | keiko
  When is the Steam build uploaded? | | -
  What is the Steam app id? | | -
  What format are save files in? | | ron
  Where are save files stored? | | -
  Who made the art assets? | | -
  What is the Discord invite link? | | -
  What is the capital of Peru? | | -

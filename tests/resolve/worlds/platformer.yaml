# A third of the questions have no answer, though a note shares their words. Model-written and model-labelled.
programs: {"cmake": "cmake version 3.29.3", "rustc": "rustc 1.78.0 (9b00956e5 2024-04-29)"}
files:
  .hermes/memories/MEMORY.md: |
    The matchmaking service is bound to port {open}.
    §
    Decided on Godot, not Unity, because of the runtime fee.
    §
    cmake 3.16.0 is installed.
    §
    Gave rollback netcode a try; abandoned it when physics desynced across platforms.
    §
    Release builds are signed on the Mac mini.
    §
    Playtests are on Fridays.
  .hermes/memories/USER.md: |
    Answer in Spanish when the user writes in Spanish.
    §
    Wants code review comments grouped by severity.
    §
    Timezone is America/Bogota.
  .hermes/memories/checkpoints/latest.md: |
    # Checkpoint

    ## Finished today

    - Implemented controller remapping in the options menu.

    ## Decisions

    - Using Ogg for music because loops are gapless.

    ## Open questions

    - Should the boss have a second phase?
  .hermes/memories/SESSION_RECOVERY.md: |
    # Session recovery

    Session cut off while profiling the particle system; the smoke emitter is the main suspect.
  project/README.md: |
    # Skyfall

    ## Saves

    The game autosaves at each campfire and keeps the last three slots.

    ## Mods

    The mod loader reads every zip in the mods folder in alphabetical order.
  project/game.cfg: |
    tick_rate=60
  project/src/player.gd: ""
questions: |
  check whether blender is present | live
  how recent is our cmake? | live
  is matchmaking down? | live
  how's the code organised? | live
  read me game.cfg | live
  what was the output of that last command? | session
  what were you doing two messages back? | session
  was rollback netcode ever attempted? | memory
  what are my preferences for reviews? | memory
  how are signals meant to be used in Godot? | docs
  does loading mods pose a security risk? | docs
  What's the matchmaking service's port? | | {open}
  Which version of cmake is installed? | | 3.29.3
  Have we got rustc? | | 1.78.0
  Why not Unity? | | runtime fee
  Why do we use Ogg for music? | | gapless
  How should code review comments be organised? | | severity
  Did rollback netcode work out? | | desynced
  What was going on when the last session ended? | | particle
  What did we finish today? | | remapping
  How does the mod loader work? | | alphabetical
  What's the user's timezone? | | Bogota
  Where are release builds signed? | | Mac mini
  Where are debug builds uploaded? | | -
  Why are playtests on Fridays? | | -
  Which port is the lobby service on? | | -
  Did we try lockstep netcode? | | -
  Why did we choose the Mac mini? | | -
  How does the physics engine work? | | -
  Who composed the music? | | -
  How much health does the boss have? | | -
  How does matchmaking pair players? | | -
  Have we tried Godot 4? | | -
  What's the user's favourite game? | | -
  How do cloud saves sync? | | -

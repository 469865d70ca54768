# A wildlife survey's camera traps. Half of the questions have no answer. Model-written and model-labelled.
programs: {go: go version go1.23.0 linux/amd64, sqlite3: 3.46.0 2024-05-23, ffmpeg: ffmpeg version 6.0}
files:
  .hermes/memories/MEMORY.md: |
    The tagging UI runs on port {open}.
    §
    Chose MegaDetector because it filters out empty frames without training.
    §
    Memory cards are collected monthly.
    §
    The trigger delay is 2 seconds.
    §
    Tried 4G cameras in the north valley, but there was no signal.
    §
    Oyelaran verifies the rare species.
    §
    Originals are archived on the university tape store.
    §
    We have 42 cameras.
    §
    The upload script was fixed to stop duplicate rows.
    §
    The grant report is overdue.
    §
    The map projection is EPSG:27700.
  .hermes/memories/USER.md: |
    Prefers Latin names in tables.
    §
    Timezone is Europe/London.
  .hermes/memories/SESSION_RECOVERY.md: |
    We left off relabelling the pine marten images.
  .hermes/skills/field/clock-drift/SKILL.md: |
    ---
    name: clock-drift
    description: Correct a camera's clock drift
    ---
    # Clock drift
    To correct clock drift, run `traps shift --camera ID --by SECONDS`.
  project/README.md: |
    # traps
    ## Importing a card
    Mount it and run `traps import /media/card`.
    ## Event grouping
    Images less than a minute apart at one camera are grouped into one event.
  project/traps.toml: "[detector]\nconfidence = 0.8\n"
  project/cmd/traps/main.go: "package main\n"
questions: |
  What port is the tagging UI on? | live | {open}
  Is ffmpeg available? | live | 6.0
  Which Go version is here? | live | 1.23.0
  Why did we choose MegaDetector? | memory | empty frames
  Which MegaDetector version do we use? | live | -
  Who chose MegaDetector? | memory | -
  How often are memory cards collected? | | monthly
  Who collects the memory cards? | | -
  How large are the memory cards? | | -
  What is the trigger delay? | | 2 seconds
  What is the trigger distance? | | -
  Why is the trigger delay 2 seconds? | memory | -
  Have we tried 4G cameras? | memory | no signal
  Have we tried thermal cameras in the north valley? | memory | -
  Who verifies the rare species? | | oyelaran
  Which rare species have we seen? | | -
  Who verifies the common species? | | -
  Where are originals archived? | | tape store
  When are originals archived? | | -
  How many cameras do we have? | | 42
  Which cameras do we have? | | -
  How many cameras are broken? | | -
  Why was the upload script fixed? | memory | duplicate
  Where is the upload script? | | -
  When is the grant report due? | | -
  What is the grant report? | | -
  What is the map projection? | | 27700
  What is the map scale? | | -
  What names does the user prefer in tables? | memory | latin
  What is the user's timezone? | memory | london
  Where did we leave off? | memory | pine marten
  How do I correct clock drift? | docs | traps shift
  How do I import a card? | docs | traps import
  How do I format a card? | docs | -
  How does event grouping work? | docs | minute apart
  How does species grouping work? | docs | -
  What is detector confidence set to? | live | 0.8

# A hiking map service, asked about in the middle of a task. Model-written and model-labelled.
programs: {go: go version go1.21.9 linux/arm64, docker: Docker version 24.0.9, jq: jq-1.7, python3: Python 3.11.8, sqlite3: 3.44.2 2023-11-24, make: GNU Make 4.3}
files:
  .hermes/memories/MEMORY.md: |
    The tile server listens on port {closed}.
    §
    The geocoder runs on port {open}.
    §
    We chose PMTiles because a single file can be served from any bucket.
    §
    Valhalla was selected over OSRM since it understands elevation.
    §
    Tried rendering contours on the fly, but zoom 14 took four seconds.
    §
    docker 20.10 is installed.
    §
    The planet extract is refreshed every Saturday.
    §
    Trail photos are kept in the ridge-media bucket.
    §
    Ingrid reviews changes to the map style.
  .hermes/memories/USER.md: |
    Prefers brief answers in bullet points with code in fenced blocks.
    §
    Uses Vim and bash.
    §
    Wants distances in kilometres.
  .hermes/memories/checkpoints/o.md: |
    # Checkpoint
    Done: added hut icons, fixed the GPX import. Tile server moved to port {open}.
    Todo: avalanche layer.
  .hermes/memories/SESSION_RECOVERY.md: |
    # Recovery
    The session was interrupted while profiling the elevation cache.
  project/README.md: |
    # Ridge
    ## Build
    Run `make tiles REGION=alps` to build tiles.
    ## Testing
    Run `go test ./...`.
    ## Route grading
    A route's grade is the steepest 200 m section, adjusted for exposure.
  project/SECURITY.md: |
    # Security
    Users' GPS tracks are private and must not be logged. Report vulnerabilities to security@ridge.example.
  project/settings.toml: "max_zoom = 15\ncache_mb = 512\nlog_level = \"info\"\n"
  project/internal/grade.go: "package internal\n\nconst Window = 200\n"
questions: |
  is jq available so I can parse this? | live | 1.7
  do we already have sqlite3 installed? | live | 3.44.2
  is there a python on this box? | live | 3.11.8
  is rclone installed or should I skip the upload? | live | not installed
  which docker version is running here? | live | 24.0.9
  what version of go is installed? | live | 1.21.9
  what version of Valhalla is deployed? | live | -
  which port is the tile server on? | live | {open}
  is the geocoder up? | live | {open}
  which port does Valhalla listen on? | live | -
  what's currently in settings.toml? | live | max_zoom
  what log level is set in settings.toml? | live | info
  what does internal/grade.go look like now? | live | window
  what's the directory structure here? | live | internal
  how is the codebase organised? | live | internal
  is the system healthy enough to start a build? | live
  are the services all right? | live
  why did we settle on PMTiles? | memory | single file
  what was the rationale for Valhalla? | memory | elevation
  why did we pass on OSRM? | memory | elevation
  why did we choose Go? | memory | -
  why is the extract refreshed on Saturday? | memory | -
  did we already try rendering contours on the fly? | memory | four seconds
  have we tried hillshading? | memory | -
  have we tried rendering labels on the client? | memory | -
  how should I format this for the user? | memory | bullet points
  which editor does the user like? | memory | vim
  does the user want miles or kilometres? | memory | kilometres
  what's the user's favourite mountain? | memory | -
  what's been done so far? | memory | hut icons
  what is remaining? | memory | avalanche
  how did our previous session end? | memory | elevation cache
  what were we doing before the interruption? | memory | elevation cache
  what did we just run? | session
  what did the user mean by "smoother"? | session
  how do I build tiles? | docs | make tiles
  how do I run the tests? | docs | go test
  how does route grading work? | docs | steepest
  how does the GPX import work? | docs | -
  how do I refresh the planet extract? | docs | -
  is logging GPS tracks a security concern? | docs | must not
  how do I report a security bug? | docs | security@ridge.example
  is the tile server safe to expose? | docs | -
  where are trail photos kept? | | ridge-media
  how many trail photos are there? | | -
  who reviews the map style? | | ingrid
  who wrote the geocoder? | | -
  how often is the planet extract refreshed? | | saturday
  how big is the planet extract? | | -
  what's the bucket's region? | | -
  should I trust the memory that says docker 20.10? | live | 24.0.9

# A delivery company, with a near miss beside most answers. Model-written and model-labelled.
programs: {go: go version go1.23.1 linux/amd64, kubectl: "Client Version: v1.29.4", helm: 'version.BuildInfo{Version:"v3.14.4"}', jq: jq-1.6, protoc: libprotoc 25.3, python3: Python 3.10.12}
files:
  .hermes/memories/MEMORY.md: |
    The routing API listens on port {closed}.
    §
    The tracking service listens on port {open}.
    §
    We chose NATS for events because Kafka needed a full-time operator.
    §
    The map tiles come from Mapbox.
    §
    Tried sharding orders by city in April; cross-city deliveries made it unworkable.
    §
    Driver photos are deleted after 30 days.
    §
    Go 1.21 is installed.
    §
    Database dumps are copied to the cold-store bucket every Sunday.
    §
    Noor maintains the billing module.
    §
    We stayed on REST for partners, since none of them speak gRPC.
  .hermes/memories/USER.md: |
    The user prefers answers that lead with the conclusion, then a short list.
    §
    The user works in VS Code on macOS.
    §
    The user wants to be asked before any database migration.
    §
    The user's dog is called Biscuit.
  .hermes/memories/checkpoints/e.md: |
    # Checkpoint
    ## Progress
    - Implemented the ETA endpoint
    - Removed the legacy geocoder
    ## Decisions
    - Store distances in metres, because floats in kilometres caused rounding bugs
    ## Remaining
    - Load test the ETA endpoint
  .hermes/memories/SESSION_RECOVERY.md: |
    # Session Recovery
    The previous session was cut off in the middle of renaming the depot table. The down migration is not written.
  project/README.md: |
    # Parcelway
    Parcelway plans delivery routes.
    ## Architecture
    The planner groups stops by postcode and solves each group with a savings heuristic.
    ## Running locally
    Run `make dev` to start all services.
    ## Code generation
    After editing a proto file, run `make proto`.
    ## Deployment
    Merges to main are deployed by Argo CD.
  project/SECURITY.md: |
    # Security
    Customer addresses are personal data and must not appear in logs.
    Vulnerabilities go to psirt@parcelway.example; we respond within three days.
  project/settings.toml: "max_stops = 120\nvehicle_capacity_kg = 900\nlog_format = \"json\"\n"
  project/cmd/planner/main.go: "package main\n\nconst depot = \"Leeds\"\n"
questions: |
  is helm on this system? | live | 3.14.4
  have I got protoc | live | 25.3
  do we have go installed? | live | 1.23.1
  is there a copy of jq I can use? | live | 1.6
  is ansible available to me? | live | not installed
  which Go am I building with? | live | 1.23.1
  what's the kubectl version here? | live | 1.29.4
  what version is python at? | live | 3.10.12
  what version of NATS do we run? | live | -
  what port is the tracking service on? | live | {open}
  what port is the routing API on? | live | -
  what port does billing listen on? | live | -
  what does settings.toml currently say? | live | max_stops
  read me cmd/planner/main.go | live | leeds
  what's the log format in settings.toml? | live | json
  what's in secrets.toml? | live | -
  what does the directory tree look like? | live | cmd
  how's the code organized? | live | cmd
  is the server doing alright? | live
  are things working properly? | live
  why NATS instead of Kafka? | memory | full-time operator
  why do we store distances in metres? | memory | rounding
  why are partners still on REST? | memory | grpc
  what was the reasoning behind Mapbox? | memory | -
  why did we choose Kafka? | memory | -
  why did we remove the legacy geocoder? | memory | -
  why are driver photos deleted? | memory | -
  have we already tried sharding? | memory | cross-city
  did we ever attempt sharding by customer? | memory | -
  have we tried Kafka Streams? | memory | -
  have we tried Mapbox? | memory | -
  how does the user want answers structured? | memory | conclusion
  what editor do I use? | memory | vs code
  do I need to check with the user before a migration? | memory | asked before
  what's the user's dog called? | memory | biscuit
  what's the user's cat called? | memory | -
  what's the user's name? | memory | -
  which database does the user prefer? | memory | -
  what have we gotten done today? | memory | eta endpoint
  what's still to do? | memory | load test
  how did the previous session finish? | memory | depot table
  what was I doing last time? | memory | depot table
  what did you run a minute ago? | session
  what did I mean when I said "clean it up"? | session
  how does the planner work? | docs | savings heuristic
  how do I run it locally? | docs | make dev
  how do I regenerate the proto code? | docs | make proto
  how does deployment work? | docs | argo
  how does billing work? | docs | -
  how does Argo CD work? | docs | -
  how do I add a postcode? | docs | -
  how do I restore a database dump? | docs | -
  is logging customer addresses a security issue? | docs | must not
  where do I report a vulnerability? | docs | psirt@
  is the ETA endpoint secure? | docs | -
  how long do we keep driver photos? | | 30 days
  how long do we keep database dumps? | | -
  where are driver photos stored? | | -
  where do the map tiles come from? | | mapbox
  how much do the map tiles cost? | | -
  who maintains billing? | | noor
  who maintains the planner? | | -
  when are database dumps copied? | | sunday
  what is the database password? | | -
  which database do we use? | | -
  how many drivers do we have? | | -
  how many orders per city? | | -
  is the memory entry about Go 1.21 still correct? | live | 1.23.1

# A greenhouse controller, asked about in negatives, tags and roundabout ways. Model-written and model-labelled.
programs: {python3: Python 3.11.2, git: git version 2.39.5, sqlite3: 3.40.1 2022-12-28, curl: curl 7.88.1, node: v18.19.0}
files:
  .hermes/memories/MEMORY.md: |
    The dashboard listens on port {open}.
    §
    The camera stream is on port {closed}.
    §
    We picked drip irrigation over misting because the tomatoes got blight.
    §
    Chose InfluxDB for the sensor readings: retention rules are built in.
    §
    Tried capacitive probes in the raised beds, but they drifted within a week.
    §
    The pump relay is on GPIO 17.
    §
    node 16 is installed.
    §
    Seeds are ordered from Tamar each January.
    §
    The vents open above 28 degrees.
  .hermes/memories/USER.md: |
    Likes friendly, chatty replies, but no emoji.
    §
    Uses Celsius and litres.
    §
    Is a beginner at Linux and wants commands explained.
  .hermes/memories/checkpoints/k.md: |
    Wired the second soil sensor and added frost alerts. The rain gauge is still to do.
  .hermes/memories/SESSION_RECOVERY.md: |
    We left off calibrating the flow meter; it reads 8% high.
  project/README.md: |
    # Greenhouse
    ## Watering
    A bed is watered when its moisture stays under the threshold for ten minutes.
    ## Manual override
    Run `gh-ctl water --bed 2` to water one bed by hand.
    ## Logs
    Logs are written to `/var/log/greenhouse`.
  project/SECURITY.md: |
    The dashboard has no login, so it must never be exposed to the internet.
  project/settings.toml: "moisture_threshold = 35\nmax_litres_per_day = 120\n"
  project/beds/north.yaml: "crop: basil\n"
questions: |
  curl is installed, isn't it? | live | 7.88.1
  We don't have docker, do we? | live | not installed
  Isn't sqlite3 already on here? | live | 3.40.1
  I assume git is available? | live | 2.39.5
  Node is on version 16, right? | live | 18.19.0
  You wouldn't happen to know the Python version? | live | 3.11.2
  InfluxDB is which version again? | live | -
  The dashboard is on what port, again? | live | {open}
  The camera stream isn't running, is it? | live | nothing is listening
  What port would MQTT be on? | live | -
  I forget what's in settings.toml. | live | moisture_threshold
  Which crop does beds/north.yaml list? | live | basil
  I have no idea how this project is laid out. | live | beds
  Nothing's wrong with the system, is it? | live
  There was a reason we picked drip irrigation, wasn't there? | memory | blight
  I can't remember why we chose InfluxDB. | memory | retention
  Why didn't we go with misting? | memory | blight
  Why GPIO 17, of all things? | memory | -
  Why do the vents open above 28 degrees? | memory | -
  We've tried capacitive probes before, haven't we? | memory | drifted
  We never tried resistive probes, did we? | memory | -
  Haven't we tried a heat mat? | memory | -
  The user doesn't like emoji, right? | memory | no emoji
  What sort of tone does the user go for? | memory | friendly
  Which units does the user want? | memory | celsius
  What's the user's favourite plant? | memory | -
  Did we get anything done today? | memory | frost alerts
  Isn't there something left to do? | memory | rain gauge
  I forget where we left off. | memory | flow meter
  Sorry, what was it you just did? | session
  I'm not sure what the user meant. | session
  I don't understand how watering works. | docs | ten minutes
  Isn't there a way to water a bed by hand? | docs | gh-ctl water
  How would one turn off the frost alerts? | docs | -
  How do the vents work? | docs
  It wouldn't be unsafe to expose the dashboard, would it? | docs | never be exposed
  Is the camera stream a security risk? | docs | -
  Where do the logs end up? | | /var/log/greenhouse
  Which GPIO is the pump relay on? | | 17
  Which GPIO is the fan on? | | -
  When do we order seeds? | | january
  How much do the seeds cost? | | -
  How many raised beds are there? | | -
  Who looks after the tomatoes? | | -
  That note about node 16 can't still be right, can it? | live | 18.19.0
